#pragma once

#include "core/predictions/prediction_table.h"

namespace apn {

/// The start of a table, and what a mapping makes of it.
struct TablePreview
{
    struct Row
    {
        QStringList cells;   ///< of the first few hundred columns
        QStringList reading; ///< its true label, prediction and confidence; empty if the table is refused
    };

    QStringList titles;
    std::vector<Row> rows;
    std::map<ColumnRole, std::vector<qsizetype>> columns; ///< as in Predictions
    QString verdict;                                      ///< how it was read, or why it is refused
    bool isRefused = false;
};

/// It reads the whole table, so it belongs on a worker.
TablePreview previewTable(const QString& path, const ColumnMapping& mapping);

} // namespace apn

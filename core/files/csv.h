#pragma once

#include "core/files/csv_cells.h"
#include "core/files/csv_records.h"
#include "core/files/table_reader.h"

#include <functional>

namespace apn {

/// Reads a table as people save it: commas, semicolons or tabs; quotes; a byte-order mark; titles above the
/// header; a row of units below it; empty rows; and any letter case or spacing in the header. Errors name the
/// file and the line.
class CsvReader final : public TableReader
{
public:
    /// The header is the first row that has one of the `keys` as a column. Throws Error if there is none.
    CsvReader(const QString& path, const QStringList& keys);

    /// For columns of any names. The header is the row with the most cells that are `known`, or else the
    /// first that is as wide as the table. If that is a row of numbers, which spaces may separate too, there
    /// is no header, and the columns are called value_0, value_1 and so on.
    static CsvReader withAnyHeader(const QString& path, const std::function<bool(const QString&)>& known);

    bool next() override;
    void rewind() override;
    bool isLastRow() const override { return m_records.hasNoMoreRows(); }
    qsizetype mostRows() const override { return m_records.lineCount(); }
    std::optional<double> value(qsizetype column) const override;

    Error error(const QString& cause, const QString& advice = {}) const override
    {
        return m_records.error(cause, advice);
    }
    const QString& path() const override { return m_records.path(); }

private:
    explicit CsvReader(const QString& path);
    QString cell(qsizetype column) const override { return m_records.cells().value(column); }
    bool mayGroupThousands() const override { return true; }
    bool findHeader(const QStringList& keys, QChar separator);

    CsvRecords m_records;
    QChar m_separator;
    qsizetype m_lastHeaderLine = 0; ///< the line at which the last record above the rows starts
    bool m_atFirstRow = true;
};

} // namespace apn

#pragma once

#include "core/base/error.h"

#include <QStringList>

#include <memory>

namespace apn {

/// Rows that name images, from a file in any of the forms that datasets have: a CSV file, JSON Lines, or a
/// text file with an image and its class on each line.
class LabelTable
{
public:
    /// Between the values of a cell that JSON has as a list.
    static constexpr QChar listSeparator = u'\x1f';

    LabelTable() = default;
    virtual ~LabelTable() = default;
    Q_DISABLE_COPY_MOVE(LabelTable)

    /// Moves to the next row. False at the end. Throws Error if it is malformed.
    virtual bool next() = 0;
    /// Without the space around it. Empty if the row lacks the column.
    virtual QString text(qsizetype column) const = 0;
    /// "path: line N: cause".
    virtual Error error(const QString& cause, const QString& advice) const = 0;

    QStringList header; ///< as it is written
};

/// The ending tells the form. A CSV file's header is the first row with one of the `keys`, as in CsvReader.
/// Throws Error.
std::unique_ptr<LabelTable> openLabelTable(const QString& path, const QStringList& keys);

} // namespace apn

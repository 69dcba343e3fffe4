#pragma once

#include "core/files/csv_records.h"

#include <optional>

namespace apn {

/// Reads a table as people save it: commas, semicolons or tabs; quotes; a byte-order mark; titles above the
/// header; empty rows; and any letter case or spacing in the header. Errors name the file and the line.
class CsvReader
{
public:
    /// The header is the first row that has one of the `keys` as a column. Throws Error if there is none.
    CsvReader(const QString& path, const QStringList& keys);

    /// The column with the first of these names that the header has. Names are in lower case, with
    /// underscores. Throws Error if the header has it twice.
    std::optional<qsizetype> column(const QStringList& names) const;

    /// The name of a column, as column() takes it.
    const QString& nameOf(qsizetype column) const { return m_header[column]; }

    /// Moves to the next row that is not empty. False at the end. Throws Error if it does not fit the header.
    bool next() { return m_records.nextRow(m_header.size()); }

    // Each gives nothing for an empty cell or an absent column.

    /// Without the space around it, and without the apostrophe that csvCell() may have added.
    QString text(std::optional<qsizetype> column) const;
    /// From 0 to 1, written as 0.85, 0,85 or 85%. Throws Error for anything else.
    std::optional<double> fraction(std::optional<qsizetype> column) const;
    /// Written as 12.5 or 12,5. Throws Error for anything else.
    std::optional<double> number(std::optional<qsizetype> column) const;
    /// 1, true, yes or their opposites. Throws Error for anything else.
    std::optional<bool> flag(std::optional<qsizetype> column) const;

    /// "path: line N: cause".
    Error error(const QString& cause, const QString& advice = {}) const
    {
        return m_records.error(cause, advice);
    }

private:
    bool findHeader(const QStringList& keys, QChar separator);

    CsvRecords m_records;
    QStringList m_header;
};

/// Text as one cell between commas. What a spreadsheet would run as a formula gets an apostrophe in front.
std::string csvCell(std::string_view text);

/// Whether a cell is empty, or is what pandas, R, NumPy, SQL or a spreadsheet write for an empty one.
bool isMissingValue(const QString& cell);

} // namespace apn

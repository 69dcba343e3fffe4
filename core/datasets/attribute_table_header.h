#pragma once

#include "core/files/csv_records.h"

#include <optional>

namespace apn {

/// A cell of a table of classes by attributes, as a number.
struct CellValue
{
    double number = 0;
    bool absolute = false; ///< a percentage, a yes or a no, which is from 0 to 1 whatever the table's scale
};

/// Reads 0.85, 0,85, 85, 85%, yes, no, true and false. Nothing for anything else.
std::optional<CellValue> cellValue(const QString& cell);

/// Where the things are in such a table.
struct TableHeader
{
    QStringList names; ///< of all its columns
    qsizetype classColumn = 0;
    std::vector<qsizetype> valueColumns; ///< all the others that have a name and do not number the rows
};

/// Finds the separator and the header, whose names cannot be known beforehand: it is the row that names every
/// column of the rows of numbers below it. Leaves the records on the header. Throws Error if there is none.
TableHeader findTableHeader(CsvRecords& records);

} // namespace apn

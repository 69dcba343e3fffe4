#pragma once

#include "core/files/table_reader.h"

#include <span>
#include <vector>

namespace apn {

using Columns = std::vector<qsizetype>;

/// The numbers in a table's first rows, which tell what its columns hold where their names do not.
class NumberSample
{
public:
    /// Leaves the table before its first row. Throws Error for a row that does not fit the header.
    explicit NumberSample(TableReader& table);

    bool isEmpty() const { return m_rows.empty(); }
    /// Whether most of its cells are numbers.
    bool isNumeric(qsizetype column) const;
    /// The columns' values, row by row, from the rows that have a number in each.
    std::vector<std::vector<double>> rowsOf(std::span<const qsizetype> columns) const;
    /// Whether some value is not a whole number.
    bool hasFractions(std::span<const qsizetype> columns) const;
    bool holdsOnesAndZeros(std::span<const qsizetype> columns) const;

    /// The neighbours among the `columns` that sum to 1 or to 100 in each row. Empty if there are none.
    Columns summingToOne(const Columns& columns) const;

private:
    std::vector<std::vector<double>> m_rows; ///< with NaN for a cell that is no number
};

/// Whether so many probabilities, each perhaps rounded to two decimals, can have this sum.
bool isNearOne(double sum, std::size_t count);

/// Whether the row starts with a word such as Total, and has only numbers after it. It gives that word's
/// column.
std::optional<qsizetype> summaryCell(const TableReader& table);

} // namespace apn

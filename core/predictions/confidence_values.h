#pragma once

#include "core/predictions/table_columns.h"
#include "core/sets/scores.h"

namespace apn {

/// Reads the one column of confidences. What they are can only be told once all are read.
class ConfidenceValues
{
public:
    /// The columns must have a confidence.
    ConfidenceValues(const TableReader& table, const TableColumns& columns);

    /// The number in the table's present row, as it is written. Nothing for an empty cell. Throws Error.
    std::optional<double> read();

    /// Puts the rows' numbers between 0 and 1, with the surest highest. Throws Error if they could be
    /// percentages as well as raw scores, or if a few seem to be slips.
    ConfidenceKind settle(std::span<ScoredImage> rows, bool twoClasses,
                          std::vector<std::string>& notes) const;

private:
    std::optional<double> readAnyNumber();
    ValueKind kindOfValues(bool twoClasses, std::vector<std::string>& notes) const;

    const TableReader* m_table;
    qsizetype m_column;
    ColumnName m_name;
    ValueKind m_kind;
    std::size_t m_count = 0;
    std::size_t m_outside = 0; ///< of the range from 0 to 1
    std::optional<Error> m_firstOutside;
    std::optional<Error> m_unsureComma; ///< the first that may mark thousands
    bool m_hasDecimalComma = false;
    double m_least = 0;
    double m_most = 0;
};

} // namespace apn

#pragma once

#include "core/predictions/column_groups.h"
#include "core/sets/scores.h"

namespace apn {

/// Probabilities, Percentages or Logits: what the user has `given`, or else what the first rows and the
/// titles show. Throws Error where they leave it open.
ValueKind kindOfClassValues(const ColumnGroup& group, ValueKind given, const NumberSample& sample,
                            const TableReader& table, std::vector<std::string>& notes);

/// Reads the columns of the classes, row by row.
class ClassValues
{
public:
    /// The group's kind must be settled. With `anySum`, probabilities need not sum to 1.
    ClassValues(ColumnGroup group, bool anySum);

    /// Reads the table's present row, and gives the place of its likeliest class. Throws Error.
    std::size_t read(const TableReader& table);
    /// For a row that has no scores.
    void skip();

    /// Of the row that was read last.
    double probabilityOf(std::size_t index) const { return m_probabilities[index]; }
    ScoreValues scoresFor(std::size_t predicted) const;

    /// Whether every row is a softmax, which a temperature can be applied to.
    bool sumsToOne() const { return m_sumsToOne; }
    /// Whether they are logits, and not only the logarithms of probabilities, whose energy is always 0.
    bool hasLogits() const { return m_hasLogits; }
    Matrix takeProbabilities() { return std::move(m_matrix); }

private:
    void readProbabilities(const TableReader& table);
    void readLogits(const TableReader& table);

    ColumnGroup m_group;
    bool m_anySum;
    bool m_sumsToOne = true;
    bool m_hasLogits = false;
    std::vector<double> m_values;
    std::vector<double> m_probabilities;
    Matrix m_matrix;
};

} // namespace apn

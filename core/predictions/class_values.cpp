#include "core/predictions/class_values.h"

#include "core/files/file_io.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

using SampleRows = std::vector<std::vector<double>>;

/// Whether most rows are probabilities after the `change`. A few faulty rows are then told by their lines.
bool mostSumToOne(const SampleRows& rows, const auto& change)
{
    return 2 * std::ranges::count_if(rows,
                                     [&](const std::vector<double>& row) {
                                         return change(std::ranges::min(row)) >= -roundingPastOne &&
                                                isNearOne(std::transform_reduce(row.begin(), row.end(), 0.0,
                                                                                std::plus(), change),
                                                          row.size());
                                     }) >
           std::ssize(rows);
}

/// A float that is no larger, so that 0.1 stays in the bin that ends at 0.1.
float roundedDown(double probability)
{
    const auto nearest = static_cast<float>(probability);
    return nearest > probability ? std::bit_cast<float>(std::bit_cast<std::uint32_t>(nearest) - 1) : nearest;
}

} // namespace

ValueKind kindOfClassValues(const ColumnGroup& group, ValueKind given, const NumberSample& sample,
                            const TableReader& table, std::vector<std::string>& notes)
{
    const QString columns = u"the columns %1 to %2"_s.arg(table.nameOf(group.columns.front()),
                                                          table.nameOf(group.columns.back()));
    const SampleRows rows = sample.rowsOf(group.columns);
    const bool sumsToOne = mostSumToOne(rows, std::identity());
    if (given >= ValueKind::Scores) {
        throw fileError(table.path(), columns + u" are the classes', and a raw score is one column",
                        u"Give --values logits, or name the score with --map confidence=COLUMN."_s);
    }
    if (given != ValueKind::Auto) {
        // Cells with a percent sign are divided as they are read.
        return given == ValueKind::Percentages && sumsToOne ? ValueKind::Probabilities : given;
    }
    if (sumsToOne || rows.empty()) {
        if (group.kind == ValueKind::Logits && sumsToOne) {
            notes.emplace_back("The classes' columns are called logits, but they sum to 1, so they are read "
                               "as probabilities.");
        }
        return ValueKind::Probabilities;
    }
    if (group.kind == ValueKind::Logits || mostSumToOne(rows, [](double value) { return std::exp(value); })) {
        return ValueKind::Logits;
    }
    if (mostSumToOne(rows, [](double value) { return value / 100; })) {
        return ValueKind::Percentages;
    }
    // Cosines, votes and each class's own sigmoid look different.
    const auto [least, most] = std::ranges::minmax(rows | std::views::join);
    if (group.kind == ValueKind::Auto && least < 0 && std::max(-least, most) > 1) {
        notes.emplace_back("The classes' values are read as logits, because some are negative. The "
                           "confidence is their softmax.");
        return ValueKind::Logits;
    }
    throw fileError(
        table.path(), columns + u" do not sum to 1 in each row, so they may be probabilities or logits",
        u"Say which with --values probabilities or --values logits. If they are only the best few classes, name the first with --map confidence=COLUMN."_s);
}

ClassValues::ClassValues(ColumnGroup group, bool anySum)
    : m_group(std::move(group))
    , m_anySum(anySum)
    , m_values(m_group.columns.size())
    , m_probabilities(m_values.size())
    , m_matrix{.columns = m_values.size()}
{
}

void ClassValues::readProbabilities(const TableReader& table)
{
    const bool percentages = m_group.kind == ValueKind::Percentages;
    double sum = 0;
    for (std::size_t index = 0; index < m_values.size(); ++index) {
        const double value = percentages ? m_values[index] / 100 : m_values[index];
        if (value < -roundingPastOne || value > 1 + roundingPastOne) {
            throw table.cellError(m_group.columns[index],
                                  u"is not a number from 0 to %1"_s.arg(percentages ? 100 : 1),
                                  u"For logits, give --values logits."_s);
        }
        sum += m_probabilities[index] = std::clamp(value, 0.0, 1.0);
    }
    m_sumsToOne = m_sumsToOne && isNearOne(sum, m_values.size());
    if (!m_sumsToOne && !m_anySum) {
        throw table.error(
            u"the classes' probabilities sum to %1, and not to 1"_s.arg(sum),
            u"If that is meant, give --values %1."_s.arg(percentages ? u"percentages" : u"probabilities"));
    }
}

void ClassValues::readLogits(const TableReader& table)
{
    // A class that is masked has a logit of minus infinity.
    const auto largest = std::ranges::max_element(m_values);
    if (std::abs(*largest) > 1e30) {
        throw table.cellError(m_group.columns[largest - m_values.begin()], u"is too large for a logit"_s);
    }
    double sum = 0;
    for (std::size_t index = 0; index < m_values.size(); ++index) {
        sum += m_probabilities[index] = std::exp(m_values[index] - *largest);
    }
    for (double& probability : m_probabilities) {
        probability /= sum;
    }
    m_hasLogits = m_hasLogits || !isNearOne(sum * std::exp(*largest), m_values.size());
}

std::size_t ClassValues::read(const TableReader& table)
{
    for (std::size_t index = 0; index < m_values.size(); ++index) {
        const std::optional<double> value = table.value(m_group.columns[index]);
        if (!value || std::isnan(*value)) {
            throw table.cellError(m_group.columns[index], u"is not a number"_s,
                                  u"Each row needs one for each class."_s);
        }
        m_values[index] = *value;
    }
    m_group.kind == ValueKind::Logits ? readLogits(table) : readProbabilities(table);
    skip();
    std::ranges::transform(m_probabilities, &m_matrix.at(m_matrix.rows - 1, 0), roundedDown);
    return std::ranges::max_element(m_values) - m_values.begin();
}

void ClassValues::skip()
{
    m_matrix.values.resize(++m_matrix.rows * m_matrix.columns);
}

ScoreValues ClassValues::scoresFor(std::size_t predicted) const
{
    ScoreValues scores =
        computeScores({.logits = m_values, .probabilities = m_probabilities, .predictedClass = predicted});
    if (m_group.kind != ValueKind::Logits) {
        scores.set(Score::MaxLogit, std::nullopt);
        scores.set(Score::Energy, std::nullopt);
    }
    return scores;
}

} // namespace apn

#include "core/explain/new_class.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/model/classification.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace apn {
namespace {

double lengthOf(std::span<const double> values)
{
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

/// A vector of zeros stays as it is.
std::vector<double> withLength(std::vector<double> values, double length)
{
    const double own = lengthOf(values);
    for (double& value : values) {
        value *= own > 0 ? length / own : 0;
    }
    return values;
}

std::vector<double> columnOf(const Matrix& matrix, std::size_t column)
{
    std::vector<double> values(matrix.rows);
    for (std::size_t row = 0; row < matrix.rows; ++row) {
        values[row] = matrix.at(row, column);
    }
    return values;
}

} // namespace

ClassDescriber::ClassDescriber(ClassTable classes)
    : m_classes(std::move(classes))
{
    const Matrix& matrix = m_classes.attributes;
    for (std::size_t row = 0; row < matrix.rows; ++row) {
        const auto [low, high] = std::ranges::minmax(matrix.row(row));
        m_lowest.push_back(low);
        m_highest.push_back(high);
    }
    // An attribute in which the classes do not differ can still be given to a new one.
    const float widest = std::transform_reduce(
        m_highest.begin(), m_highest.end(), m_lowest.begin(), 0.0F,
        [](float first, float second) { return std::max(first, second); }, std::minus());
    std::ranges::transform(m_highest, m_lowest, m_highest.begin(),
                           [widest](float high, float low) { return high > low ? high : low + widest; });
    for (std::size_t column = 0; column < matrix.columns; ++column) {
        m_length += lengthOf(columnOf(matrix, column)) / static_cast<double>(matrix.columns);
    }
}

ClassDescription ClassDescriber::describe(std::span<const double> column) const
{
    ClassDescription description(column.size());
    for (std::size_t row = 0; row < column.size(); ++row) {
        const double extent = m_highest[row] - m_lowest[row];
        description[row] =
            extent > 0 ? static_cast<float>(std::clamp((column[row] - m_lowest[row]) / extent, 0.0, 1.0)) : 0;
    }
    return description;
}

std::vector<double> ClassDescriber::mixture(std::span<const double> weights) const
{
    std::vector<double> column(m_lowest.size());
    for (std::size_t row = 0; row < column.size(); ++row) {
        column[row] =
            std::inner_product(weights.begin(), weights.end(), m_classes.attributes.row(row).begin(), 0.0);
    }
    return column;
}

ClassDescription ClassDescriber::ofClass(std::size_t index) const
{
    return describe(columnOf(m_classes.attributes, index));
}

ClassDescription ClassDescriber::typical() const
{
    const std::size_t count = m_classes.names.size();
    return describe(mixture(std::vector(count, 1 / static_cast<double>(count))));
}

ClassDescription ClassDescriber::ofExamples(std::span<const std::vector<float>> attributeScores) const
{
    std::vector<double> weights(m_classes.names.size());
    std::vector<double> evidence(m_lowest.size());
    for (const std::vector<float>& scores : attributeScores) {
        std::ranges::transform(weights, softmax(classLogits(scores, m_classes)), weights.begin(),
                               std::plus());
        std::ranges::transform(evidence, scores, evidence.begin(), std::plus());
    }
    const std::vector<double> start = withLength(mixture(weights), m_length);
    const std::vector<double> goal = withLength(evidence, m_length);

    constexpr int steps = 20;
    ClassDescription best;
    std::ptrdiff_t mostRecognised = -1;
    for (int step = 0; step <= steps; ++step) {
        std::vector<double> column(start.size());
        std::ranges::transform(start, goal, column.begin(), [step](double from, double to) {
            return std::lerp(from, to, static_cast<double>(step) / steps);
        });
        const ClassDescription candidate = describe(withLength(column, m_length));
        const ClassTable table = withClass({}, candidate);
        const auto recognised = std::ranges::count_if(attributeScores, [&](const std::vector<float>& scores) {
            return rankClasses(softmax(classLogits(scores, table)), table).front() == m_classes.names.size();
        });
        if (recognised > mostRecognised) {
            mostRecognised = recognised;
            best = candidate;
        }
    }
    return best;
}

ClassTable ClassDescriber::withClass(const std::string& name, const ClassDescription& description) const
{
    std::vector<double> column(description.size());
    for (std::size_t row = 0; row < column.size(); ++row) {
        column[row] = std::lerp(m_lowest[row], m_highest[row], description[row]);
    }
    column = withLength(column, m_length);
    const Matrix& old = m_classes.attributes;
    ClassTable table{.names = m_classes.names,
                     .attributes = Matrix::zeros(old.rows, old.columns + 1),
                     .seen = m_classes.seen,
                     .gamma = m_classes.gamma,
                     .traits = m_classes.traits,
                     .muted = m_classes.muted};
    table.names.push_back(name);
    table.seen.push_back(false);
    for (std::size_t row = 0; row < old.rows; ++row) {
        std::ranges::copy(old.row(row), &table.attributes.at(row, 0));
        table.attributes.at(row, old.columns) = static_cast<float>(column[row]);
    }
    return table;
}

void ClassDescriber::requireNewName(const std::string& name) const
{
    const std::string key = classKey(name);
    if (key.empty()) {
        throw Error({}, "the class has no name");
    }
    if (const auto other = std::ranges::find(m_classes.names, key, classKey);
        other != m_classes.names.end()) {
        throw Error({}, "the model already has the class " + readableClass(*other), "Choose another name.");
    }
}

} // namespace apn

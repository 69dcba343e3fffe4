#include "core/explain/class_evidence.h"

#include <algorithm>
#include <cmath>

namespace apn {

std::vector<Contribution> contributions(const Explanation& explanation, const ClassTable& classes,
                                        std::size_t chosen, std::size_t rival)
{
    std::vector<Contribution> terms;
    terms.reserve(classes.attributes.rows);
    for (std::size_t attribute = 0; attribute < classes.attributes.rows; ++attribute) {
        terms.push_back(
            {.attribute = attribute,
             .score = classes.isMuted(attribute) ? 0 : explanation.output.attributeScores[attribute],
             .weight = static_cast<double>(classes.attributes.at(attribute, chosen)) -
                       classes.attributes.at(attribute, rival)});
    }
    std::ranges::stable_sort(terms, std::greater(),
                             [](const Contribution& term) { return std::abs(term.value()); });
    return terms;
}

Heatmap contributionMap(const Explanation& explanation, const Contribution& contribution)
{
    const ClassifierOutput& output = explanation.output;
    Heatmap map{Matrix::zeros(output.gridRows, output.gridColumns)};
    std::ranges::transform(
        output.classMaps.row(contribution.attribute), map.cells.values.begin(), [&](float score) {
            return contribution.score == 0 ? 0 : static_cast<float>(score * contribution.weight);
        });
    return map;
}

Heatmap contributionMap(const Explanation& explanation, std::span<const Contribution> terms)
{
    Heatmap sum = contributionMap(explanation, terms.front());
    for (const Contribution& term : terms.subspan(1)) {
        std::ranges::transform(sum.cells.values, contributionMap(explanation, term).cells.values,
                               sum.cells.values.begin(), std::plus());
    }
    return sum;
}

Heatmap activationMap(const Explanation& explanation, std::size_t chosen, std::optional<std::size_t> rival)
{
    const ClassifierOutput& output = explanation.output;
    Heatmap map{Matrix::zeros(output.gridRows, output.gridColumns)};
    for (std::size_t cell = 0; float& value : map.cells.values) {
        value = output.activations.at(chosen, cell) - (rival ? output.activations.at(*rival, cell) : 0);
        ++cell;
    }
    return map;
}

std::optional<std::size_t> usualRival(const Explanation& explanation, std::optional<std::size_t> trueClass)
{
    if (trueClass && trueClass != explanation.predictedClass()) {
        return trueClass;
    }
    const std::vector<std::size_t> others = explanation.runnersUp(1);
    return others.empty() ? std::nullopt : std::optional(others.front());
}

} // namespace apn

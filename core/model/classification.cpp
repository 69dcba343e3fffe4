#include "core/model/classification.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace apn {

std::vector<double> classLogits(std::span<const float> attributeScores, const ClassTable& classes)
{
    std::vector<double> values(classes.attributes.columns);
    for (std::size_t attribute = 0; attribute < attributeScores.size(); ++attribute) {
        if (classes.isMuted(attribute)) {
            continue;
        }
        const std::span<const float> row = classes.attributes.row(attribute);
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] += static_cast<double>(attributeScores[attribute]) * row[index];
        }
    }
    return values;
}

std::vector<double> softmax(std::vector<double> logits)
{
    const double largest = std::ranges::max(logits);
    double sum = 0;
    for (double& value : logits) {
        value = std::exp(value - largest);
        sum += value;
    }
    for (double& value : logits) {
        value /= sum;
    }
    return logits;
}

std::vector<std::size_t> rankClasses(std::span<const double> probabilities, const ClassTable& classes)
{
    std::vector<std::size_t> order(probabilities.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) {
        return stacked(probabilities[index], classes.seen[index], classes.gamma);
    });
    return order;
}

} // namespace apn

#include "core/domain/classification.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace apn {
namespace {

auto stackedScore(std::span<const double> probabilities, const ClassTable& classes)
{
    return [probabilities, &classes](std::size_t index) {
        return probabilities[index] - (classes.seen[index] ? classes.gamma : 0.0);
    };
}

double mean(std::span<const double> values)
{
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    return values.empty() ? 0 : sum / static_cast<double>(values.size());
}

} // namespace

std::vector<double> classProbabilities(std::span<const float> attributeScores, const ClassTable& classes)
{
    std::vector<double> values(classes.attributes.columns);
    for (std::size_t attribute = 0; attribute < attributeScores.size(); ++attribute) {
        const std::span<const float> row = classes.attributes.row(attribute);
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] += static_cast<double>(attributeScores[attribute]) * row[index];
        }
    }
    const double largest = std::ranges::max(values);
    double sum = 0;
    for (double& value : values) {
        value = std::exp(value - largest);
        sum += value;
    }
    for (double& value : values) {
        value /= sum;
    }
    return values;
}

std::vector<std::size_t> rankClasses(std::span<const double> probabilities, const ClassTable& classes)
{
    std::vector<std::size_t> order(probabilities.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), stackedScore(probabilities, classes));
    return order;
}

ZeroShotAccuracy zeroShotAccuracy(std::span<const LabelledProbabilities> images, const ClassTable& classes)
{
    const std::size_t count = classes.seen.size();
    std::vector<int> totals(count);
    std::vector<int> hits(count);
    for (const LabelledProbabilities& image : images) {
        const std::size_t predicted = std::ranges::max(std::views::iota(std::size_t{0}, count), {},
                                                       stackedScore(image.probabilities, classes));
        ++totals[image.trueClass];
        hits[image.trueClass] += predicted == image.trueClass ? 1 : 0;
    }
    std::vector<double> seen;
    std::vector<double> unseen;
    for (std::size_t index = 0; index < count; ++index) {
        if (totals[index] > 0) {
            (classes.seen[index] ? seen : unseen).push_back(static_cast<double>(hits[index]) / totals[index]);
        }
    }
    return {.seen = mean(seen), .unseen = mean(unseen)};
}

double chooseGamma(std::span<const LabelledProbabilities> images, ClassTable classes)
{
    constexpr std::size_t steps = 100;
    constexpr std::size_t neighbours = 3;
    std::vector<double> curve;
    for (std::size_t step = 0; step < steps; ++step) {
        classes.gamma = static_cast<double>(step) / steps;
        curve.push_back(zeroShotAccuracy(images, classes).harmonicMean());
    }
    const auto smoothed = [&](std::size_t step) {
        const std::size_t first = step - std::min(step, neighbours);
        return mean(std::span(curve).subspan(first, std::min(step + neighbours + 1, steps) - first));
    };
    return static_cast<double>(std::ranges::max(std::views::iota(std::size_t{0}, steps), {}, smoothed)) /
           steps;
}

} // namespace apn

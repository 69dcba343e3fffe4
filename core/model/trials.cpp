#include "core/model/trials.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <ranges>

namespace apn {
namespace {

double mean(std::span<const double> values)
{
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    return values.empty() ? 0 : sum / static_cast<double>(values.size());
}

} // namespace

std::size_t Trial::predictedClass(double gamma) const
{
    return std::ranges::max(std::views::iota(std::size_t{0}, seen.size()), {}, [&](std::size_t index) {
        return stacked(probabilities[index], seen[index], gamma);
    });
}

ZeroShotAccuracy zeroShotAccuracy(std::span<const Trial> trials, double gamma)
{
    std::map<std::pair<bool, std::size_t>, std::vector<double>> hits;
    for (const Trial& trial : trials) {
        hits[{trial.isOfSeenClass(), trial.trueClass}].push_back(
            trial.predictedClass(gamma) == trial.trueClass ? 1 : 0);
    }
    std::vector<double> seen;
    std::vector<double> unseen;
    for (const auto& [key, ofClass] : hits) {
        (key.first ? seen : unseen).push_back(mean(ofClass));
    }
    return {.seen = mean(seen), .unseen = mean(unseen)};
}

double chooseGamma(std::span<const Trial> trials)
{
    constexpr std::size_t steps = 100;
    constexpr std::size_t neighbours = 3;
    std::array<double, steps> curve{};
    for (std::size_t step = 0; step < steps; ++step) {
        curve.at(step) = zeroShotAccuracy(trials, static_cast<double>(step) / steps).harmonicMean();
    }
    const auto smoothed = [&](std::size_t step) {
        const std::size_t first = step - std::min(step, neighbours);
        return mean(std::span(curve).subspan(first, std::min(step + neighbours + 1, steps) - first));
    };
    return static_cast<double>(std::ranges::max(std::views::iota(std::size_t{0}, steps), {}, smoothed)) /
           steps;
}

} // namespace apn

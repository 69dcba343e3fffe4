#include "core/explain/deletion.h"

#include "core/explain/what_if.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace apn {
namespace {

constexpr std::array maskedShares{0.05, 0.1, 0.2, 0.3, 0.5};
constexpr std::size_t randomOrders = 3;

/// Every cell, from the one with the best match to any prototype.
std::vector<Region> hottestFirst(const ClassifierOutput& output, const ClassTable& classes)
{
    std::vector<float> heat(output.similarities.columns, -1);
    for (std::size_t attribute = 0; attribute < output.similarities.rows; ++attribute) {
        if (!classes.isMuted(attribute)) {
            std::ranges::transform(heat, output.similarities.row(attribute), heat.begin(), std::ranges::max);
        }
    }
    std::vector<std::size_t> cells(heat.size());
    std::iota(cells.begin(), cells.end(), 0);
    std::ranges::stable_sort(cells, std::greater(), [&](std::size_t cell) { return heat[cell]; });
    const auto corner = [&](std::size_t row, std::size_t column) {
        return Point{.x = static_cast<double>(column) / static_cast<double>(output.gridColumns),
                     .y = static_cast<double>(row) / static_cast<double>(output.gridRows)};
    };
    std::vector<Region> regions;
    for (const std::size_t cell : cells) {
        const std::size_t row = cell / output.gridColumns;
        const std::size_t column = cell % output.gridColumns;
        regions.push_back({.topLeft = corner(row, column), .bottomRight = corner(row + 1, column + 1)});
    }
    return regions;
}

} // namespace

double DeletionCheck::gap() const
{
    double sum = 0;
    for (const DeletionStep& step : steps) {
        sum += step.random - step.hottest;
    }
    return sum / static_cast<double>(steps.size() - 1);
}

DeletionCheck checkDeletion(const RgbImage& crop, const Model& model, const BatchRunner& network,
                            const Job& job)
{
    const auto confidenceOf = [&](ClassifierOutput output) {
        return explain(std::move(output), model.classes, {}).confidence();
    };
    const ClassifierOutput whole = network({&crop, 1}, Detail::Maps).front();
    std::vector orders(1 + randomOrders, hottestFirst(whole, model.classes));
    for (std::size_t order = 1; order < orders.size(); ++order) {
        std::ranges::shuffle(orders[order], std::mt19937_64(order));
    }
    const double confidence = confidenceOf(whole);
    DeletionCheck check{.steps = {{.hottest = confidence, .random = confidence}}};
    const auto cells = static_cast<double>(orders.front().size());
    for (const double share : maskedShares) {
        job.throwIfStopped();
        const double count = std::max(1.0, std::round(share * cells));
        std::vector<RgbImage> crops;
        crops.reserve(orders.size());
        for (const std::vector<Region>& order : orders) {
            crops.push_back(
                masked(crop, std::span(order).first(static_cast<std::size_t>(count)), model.preprocessing));
        }
        const std::vector<ClassifierOutput> outputs = network(crops, Detail::Maps);
        DeletionStep step{.share = count / cells, .hottest = confidenceOf(outputs.front())};
        for (const ClassifierOutput& output : std::span(outputs).subspan(1)) {
            step.random += confidenceOf(output) / randomOrders;
        }
        check.steps.push_back(step);
    }
    return check;
}

DeletionCheck meanOf(std::span<const DeletionCheck> checks)
{
    DeletionCheck mean{.steps = std::vector<DeletionStep>(checks.front().steps.size())};
    const auto count = static_cast<double>(checks.size());
    for (const DeletionCheck& check : checks) {
        for (std::size_t step = 0; step < mean.steps.size(); ++step) {
            mean.steps[step].share = check.steps[step].share;
            mean.steps[step].hottest += check.steps[step].hottest / count;
            mean.steps[step].random += check.steps[step].random / count;
        }
    }
    return mean;
}

} // namespace apn

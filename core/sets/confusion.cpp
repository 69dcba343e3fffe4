#include "core/sets/confusion.h"

#include <ranges>
#include <unordered_map>
#include <utility>

namespace apn {

std::vector<std::int32_t> Confusion::classes(std::size_t most) const
{
    // Each class starts as a chain of its own, and each error, from the commonest, joins two chains.
    std::vector<std::vector<std::int32_t>> chains;
    std::unordered_map<std::int32_t, std::size_t> chainOf;
    for (const ConfusionCell& cell : cells) {
        const std::size_t added = (chainOf.contains(cell.truth) ? 0 : 1) +
                                  (chainOf.contains(cell.predicted) || cell.predicted == cell.truth ? 0 : 1);
        if (chainOf.size() + added > most) {
            continue;
        }
        for (const std::int32_t index : {cell.truth, cell.predicted}) {
            if (chainOf.try_emplace(index, chains.size()).second) {
                chains.push_back({index});
            }
        }
        const auto [kept, joined] = std::ranges::minmax({chainOf[cell.truth], chainOf[cell.predicted]});
        if (kept != joined) {
            for (const std::int32_t index : std::exchange(chains[joined], {})) {
                chains[kept].push_back(index);
                chainOf[index] = kept;
            }
        }
    }
    auto all = chains | std::views::join;
    std::vector<std::int32_t> order;
    std::ranges::copy(all, std::back_inserter(order));
    return order;
}

std::vector<const RankedRow*> Confusion::imagesIn(const ConfusionCell& cell) const
{
    std::vector<const RankedRow*> images;
    std::ranges::copy_if(analysis->labelled | std::views::reverse, std::back_inserter(images),
                         [&](const RankedRow* entry) {
                             return entry->trueClass == cell.truth && entry->predictedClass == cell.predicted;
                         });
    return images;
}

Confusion confusionOf(const std::shared_ptr<const Analysis>& analysis)
{
    const std::size_t classes = analysis->ranking->classes.size();
    Confusion confusion{.analysis = analysis, .totals = std::vector<std::size_t>(classes)};
    std::unordered_map<std::size_t, std::size_t> counts;
    std::vector<bool> occurs(classes);
    for (const RankedRow* entry : analysis->labelled) {
        if (entry->trueClass != noIndex && entry->predictedClass != noIndex) {
            ++counts[(entry->trueClass * classes) + entry->predictedClass];
            ++confusion.totals[entry->trueClass];
            occurs[entry->trueClass] = occurs[entry->predictedClass] = true;
        }
    }
    for (const auto& [pair, count] : counts) {
        confusion.cells.push_back({.truth = static_cast<std::int32_t>(pair / classes),
                                   .predicted = static_cast<std::int32_t>(pair % classes),
                                   .count = count});
    }
    std::ranges::sort(confusion.cells, {}, [](const ConfusionCell& cell) {
        return std::tuple(cell.truth == cell.predicted, SIZE_MAX - cell.count, cell.truth, cell.predicted);
    });
    confusion.classCount = std::ranges::count(occurs, true);
    return confusion;
}

} // namespace apn

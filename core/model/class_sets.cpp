#include "core/model/class_sets.h"

#include "core/stats/threshold.h"

#include <algorithm>

namespace apn {

ClassSetCuts cutsFor(const ClassSetRule& rule, double coverage)
{
    const auto cut = [coverage](const std::vector<double>& probabilities) {
        return ScoreDistribution(probabilities).thresholdFor(1 - coverage).value_or(0);
    };
    return {.seen = cut(rule.seen), .unseen = cut(rule.unseen)};
}

std::vector<std::size_t> classSet(ClassSetCuts cuts, std::span<const double> probabilities,
                                  const std::vector<bool>& seen)
{
    std::vector<std::size_t> admitted;
    for (std::size_t index = 0; index < probabilities.size(); ++index) {
        if (cuts.admits(probabilities[index], seen[index])) {
            admitted.push_back(index);
        }
    }
    std::ranges::stable_sort(admitted, std::greater(),
                             [&](std::size_t index) { return probabilities[index]; });
    return admitted;
}

} // namespace apn

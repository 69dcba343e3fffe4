#include "core/base/on_threads.h"
#include "core/sets/evaluation.h"
#include "core/stats/intervals.h"
#include "core/stats/radix_sort.h"
#include "core/stats/resampled_outcomes.h"

#include <ranges>
#include <utility>

namespace apn {
namespace {

std::vector<ClassOutcome> ascendingColumn(const ClassProbabilities& probabilities, std::size_t column)
{
    std::vector<ClassOutcome> outcomes(probabilities.values.rows);
    for (std::uint32_t image = 0; image < probabilities.values.rows; ++image) {
        outcomes[image] = {.probability = std::abs(probabilities.values.at(image, column)),
                           .image = image,
                           .isOfClass = std::cmp_equal(probabilities.trueColumns[image], column)};
    }
    radixSort(outcomes, &ClassOutcome::probability);
    return outcomes;
}

/// For each group that has images, whether each labelled image is in it.
std::map<Group, std::vector<bool>> membersOfGroups(const Analysis& analysis)
{
    std::map<Group, std::vector<bool>> members;
    for (const Group group : labelGroups) {
        if (analysis.outcomesOf(group).size() > 0) {
            std::ranges::transform(analysis.labelled, std::back_inserter(members[group]),
                                   [group](const RankedRow* entry) { return belongsTo(*entry, group); });
        }
    }
    return members;
}

/// What one class adds to a metric of one group.
struct ClassShare
{
    Reliability reliability;
    std::vector<std::optional<double>> resampled; ///< nothing where a resample has none of the group's images
};

double gapOf(const Reliability& reliability, Metric metric)
{
    return metric == Metric::Sce ? reliability.ece : reliability.meanGap;
}

void addShares(std::span<const ClassOutcome> column, Group group, std::size_t bins,
               const ResampleCounts& counts, std::size_t resamples, std::map<MetricKey, ClassShare>& shares)
{
    RankedOutcomes outcomes;
    outcomes.reserve(column.size());
    for (const ClassOutcome& item : column) {
        outcomes.append({.confidence = item.probability, .correct = item.isOfClass});
    }
    const ResampledOutcomes resampledOutcomes(column, counts);
    for (const Metric metric : {Metric::Sce, Metric::ClassWiseAce}) {
        const Binning binning{.count = bins, .equalCount = metric == Metric::ClassWiseAce};
        ClassShare& share = shares[{.group = group, .metric = metric}];
        share.reliability = outcomes.reliability(binning);
        for (std::size_t resample = 0; resample < resamples; ++resample) {
            const Reliability drawn = resampledOutcomes.reliability(resample, binning);
            share.resampled.push_back(drawn.count > 0 ? std::optional(gapOf(drawn, metric)) : std::nullopt);
        }
    }
}

/// The mean over the classes.
Measurements meanOfShares(std::span<const std::map<MetricKey, ClassShare>> classes, std::size_t resampleCount)
{
    const double weight = 1 / static_cast<double>(classes.size());
    Measurements results;
    std::map<MetricKey, GapNoise> noise;
    std::vector<Measurements> resamples(resampleCount);
    for (const auto& [key, share] : classes | std::views::join) {
        results[key].value += weight * gapOf(share.reliability, key.metric);
        key.metric == Metric::Sce ? noise[key].addByCount(share.reliability, weight)
                                  : noise[key].addEvenly(share.reliability, weight);
        for (std::size_t resample = 0; resample < resampleCount; ++resample) {
            if (const std::optional<double> gap = share.resampled[resample]) {
                resamples[resample][key].value += weight * *gap;
            }
        }
    }
    if (resampleCount > 0) {
        for (const auto& [key, ofMetric] : noise) {
            ofMetric.describe(results.at(key));
        }
    }
    addIntervals(results, resamples);
    return results;
}

} // namespace

Measurements measureSoftmax(const Analysis& analysis, const ClassProbabilities& probabilities,
                            std::size_t bins, Resampling resampling, const Job& job)
{
    constexpr std::size_t mostResamples = 200;
    const Matrix& values = probabilities.values;
    const std::size_t resamples =
        values.values.size() > maxClassProbabilities ? 0 : std::min(resampling.count, mostResamples);
    const ResampleCounts counts(values.rows, resamples, resampling.seed);
    const std::map<Group, std::vector<bool>> members = membersOfGroups(analysis);
    std::vector<std::map<MetricKey, ClassShare>> classes(values.columns);
    onThreads(classes.size(), resampling.threads, [&](std::size_t index) {
        const std::vector<ClassOutcome> column = ascendingColumn(probabilities, index);
        std::vector<ClassOutcome> own;
        for (const auto& group : members) {
            job.throwIfStopped();
            own.clear();
            std::ranges::copy_if(column, std::back_inserter(own),
                                 [&](const ClassOutcome& item) { return group.second[item.image]; });
            addShares(own, group.first, bins, counts, resamples, classes[index]);
        }
    });
    return meanOfShares(classes, resamples);
}

} // namespace apn

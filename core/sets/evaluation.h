#pragma once

#include "core/base/job.h"
#include "core/sets/analysis.h"
#include "core/stats/bootstrap.h"

// Every metric of docs/method.md, in three parts that differ in what they need and cost. Images are resampled
// within their own set.

namespace apn {

inline constexpr std::array labelGroups{Group::All, Group::Seen, Group::Unseen};

/// For one of the labelGroups.
inline bool belongsTo(const RankedRow& entry, Group group)
{
    return group == Group::All ||
           entry.familiarity == (group == Group::Seen ? Familiarity::Seen : Familiarity::Unseen);
}

/// Those that need neither τ nor class probabilities. Throws Cancelled.
Measurements measure(const Analysis& analysis, std::size_t bins, Resampling resampling = {},
                     const Job& job = {});

/// Those at τ. With intervals too, it takes about a millisecond at any size.
Measurements measureAtTau(const Analysis& analysis, double tau, Resampling resampling = {});

/// The softmax of each labelled image.
struct ClassProbabilities
{
    Matrix values;                         ///< a row for each of Analysis::labelled, and a column per class
    std::vector<std::int32_t> trueColumns; ///< per row
};

/// The most probabilities that are read from runs at once. Past it, the softmax's metrics are left out, and
/// those of a table have no intervals.
inline constexpr std::size_t maxClassProbabilities = 25'000'000;

/// SCE and class-wise ACE, from at most 200 resamples, since each costs a pass per class. Throws Cancelled.
Measurements measureSoftmax(const Analysis& analysis, const ClassProbabilities& probabilities,
                            std::size_t bins, Resampling resampling = {}, const Job& job = {});

/// How conformal class sets did on the labelled images.
struct ClassSetQuality
{
    double coverage = 0; ///< the share of sets that hold the true class
    double meanSize = 0;
};

/// The images take the `cuts` in turn. `seen` has a value for each column.
ClassSetQuality measureClassSets(const ClassProbabilities& probabilities, std::span<const ClassSetCuts> cuts,
                                 const std::vector<bool>& seen);

/// For a classifier that brings no cuts of its own. Each is set on the images that will not take it.
std::vector<ClassSetCuts> crossFittedCuts(const ClassProbabilities& probabilities, double coverage);

} // namespace apn

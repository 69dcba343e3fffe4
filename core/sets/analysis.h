#pragma once

#include "core/sets/filter.h"
#include "core/stats/metrics.h"
#include "core/stats/threshold.h"

namespace apn {

/// Images that cannot be reported on, by the reason.
struct UseCounts
{
    std::size_t trained = 0;
    std::size_t calibrated = 0;
    std::size_t copies = 0;        ///< test images with the bytes of a training image
    std::size_t trainingSplit = 0; ///< of a classifier that cannot tell which images trained it
    std::size_t unusedSplit = 0;   ///< of a training split, though the model has not seen them

    void add(Use use, bool knowsTraining);
    /// Those that would flatter a figure.
    std::size_t flattering() const { return trained + calibrated + copies + trainingSplit; }
    std::size_t all() const { return flattering() + unusedSplit; }
};

struct OodDistribution
{
    std::string name;
    bool stored = false;
    ScoreDistribution scores;
    UseCounts leftOut;
};

/// One true class of the in-distribution images.
struct ClassSummary
{
    std::int32_t index = noIndex; ///< into the ranking's classes
    Familiarity familiarity = Familiarity::Unknown;
    std::size_t count = 0;
    double accuracy = 0;
    double meanConfidence = 0;
    std::int32_t mistakenFor = noIndex; ///< its most frequent wrong prediction
};

/// The images that a filter leaves, arranged for plots and metrics. Nothing in it depends on τ, unless the
/// filter does.
struct Analysis
{
    std::shared_ptr<const RankedImages> ranking = std::make_shared<const RankedImages>();
    Filter filter;

    std::string inName;    ///< of the in-distribution sets, which are pooled
    bool inStored = false; ///< they are the model's own held-out scores
    ScoreDistribution inDistribution;
    UseCounts included;               ///< among those, because the filter asks for them
    UseCounts leftOut;                ///< of the in-distribution sets
    std::size_t unreadable = 0;       ///< of all sets, whatever the filter
    std::vector<OodDistribution> ood; ///< one per OOD set of the ranking, and perhaps empty
    ScoreDistribution pooledOod;

    std::vector<const RankedRow*> counted; ///< of both roles, by ascending confidence
    std::vector<const RankedRow*>
        labelled; ///< the in-distribution images that are right or wrong, by ascending confidence
    RankedOutcomes all;
    RankedOutcomes seen;
    RankedOutcomes unseen;
    std::vector<ClassSummary> classes;

    /// To `all`, and to its own group. Its confidence must be no lower than the last one's.
    void addOutcome(Outcome outcome, Familiarity familiarity)
    {
        all.append(outcome);
        if (familiarity != Familiarity::Unknown) {
            (familiarity == Familiarity::Seen ? seen : unseen).append(outcome);
        }
    }

    /// For any group but Ood.
    const RankedOutcomes& outcomesOf(Group group) const
    {
        if (group == Group::All) {
            return all;
        }
        return group == Group::Seen ? seen : unseen;
    }
};

Analysis analyse(const std::shared_ptr<const RankedImages>& ranking, const Filter& filter = {},
                 const FilterContext& context = {});

/// The same, for a caller that has the filter's matcher already.
Analysis analyse(const std::shared_ptr<const RankedImages>& ranking, const Filter& filter,
                 const Matcher& matcher);

} // namespace apn

#pragma once

#include "core/base/heatmap.h"
#include "core/sets/ranked_images.h"

#include <functional>
#include <optional>

namespace apn {

enum class OutcomeChoice : std::uint8_t { Any, Right, Wrong, Unreadable };
enum class VerdictChoice : std::uint8_t { Any, Accepted, Rejected, NearTau };
enum class FamiliarityChoice : std::uint8_t { Any, Seen, Unseen };
/// In a filter, Test is the images that can be reported on, and Train is those that it leaves out.
enum class SplitChoice : std::uint8_t { Any, Train, Test };
enum class RoleChoice : std::uint8_t { Any, InDistribution, Ood };

/// How far from τ a confidence is still near it.
inline constexpr double nearTau = 0.01;

/// By the dataset's own split alone. Train takes in the validation images. An image without a split passes
/// any choice.
bool isInSplit(Split split, SplitChoice choice);

/// Which images are wanted. An image must pass every criterion, and an empty text is no criterion.
struct Filter
{
    ValueRange confidence; ///< (low, high] like a bin, with 0 in a range that starts there
    VerdictChoice verdict = VerdictChoice::Any;
    OutcomeChoice outcome = OutcomeChoice::Any;
    FamiliarityChoice familiarity = FamiliarityChoice::Any;
    SplitChoice split = SplitChoice::Test;
    RoleChoice role = RoleChoice::Any;
    std::string set;
    std::string trueClass;
    std::string predictedClass;
    std::string topAttribute;
    std::string name; ///< part of the image's path, with ASCII letters in either case
    std::string tag;

    bool operator==(const Filter&) const = default;
};

/// Without the criteria that only pick images to look at. Those on outcome and confidence would decide the
/// very rates that are measured, and a τ that is fitted.
Filter withoutPicks(Filter filter);

/// As a filter takes the choice.
bool isInSplit(const RankedImages& ranking, const RankedRow& entry, SplitChoice choice);

/// What a filter needs to know beside the ranking.
struct FilterContext
{
    std::optional<double> tau; ///< without it, no image is rejected or near it
    std::function<bool(const ScoreSet&, const ScoredImage&, const std::string& tag)> hasTag;
};

/// A filter, made ready for one ranking. All three arguments must outlive it.
class Matcher
{
public:
    Matcher(const RankedImages& ranking, const Filter& filter, const FilterContext& context);

    /// Whether the browser lists the image.
    bool lists(const RankedRow& entry) const;

    /// Whether plots and metrics count it. They keep the other side to compare with: criteria about labels
    /// pass over OOD sets, a chosen set or role narrows only its own side, and stored scores heed only the
    /// confidence. An excluded image is listed, and never counts.
    bool counts(const RankedRow& entry) const;

    /// Whether it would count, if it could be reported on.
    bool leavesOut(const RankedRow& entry) const;

private:
    bool countsInItsSplit(const RankedRow& entry) const;
    bool passesScore(const RankedRow& entry) const;
    bool passesLabel(const RankedRow& entry) const;
    bool passesContent(const RankedRow& entry) const;

    const RankedImages* m_ranking;
    const Filter* m_filter;
    const FilterContext* m_context;
    std::optional<std::int32_t> m_trueClass;
    std::optional<std::int32_t> m_predictedClass;
    std::optional<std::int32_t> m_topAttribute;
    std::vector<bool> m_listedSets;
    std::vector<bool> m_countedSets;
    std::vector<bool> m_nameMatches; ///< by RankedRow::nameRank; empty without that criterion
};

} // namespace apn

#include "core/sets/filter.h"

#include "core/base/names.h"
#include "core/stats/threshold.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

/// Nothing for no criterion; an index that no entry has for a name that the ranking lacks.
std::optional<std::int32_t> wantedIndex(const std::vector<std::string>& names, const std::string& name)
{
    return name.empty()
               ? std::nullopt
               : std::optional(static_cast<std::int32_t>(std::ranges::find(names, name) - names.begin()));
}

std::vector<bool> nameMatches(const RankedImages& ranking, std::string part)
{
    // Names lie in memory in the order of their ranks, and reading them so is several times faster.
    std::vector<const ScoredImage*> images(ranking.rows.size());
    for (const RankedRow& entry : ranking.rows) {
        images[entry.nameRank] = entry.image;
    }
    std::ranges::transform(part, part.begin(), lowerAscii);
    std::vector<bool> matches;
    matches.reserve(images.size());
    for (const ScoredImage* image : images) {
        matches.push_back(!std::ranges::search(image->name, part, {}, [](char letter) {
                               return lowerAscii(letter);
                           }).empty());
    }
    return matches;
}

} // namespace

bool isInSplit(Split split, SplitChoice choice)
{
    return choice == SplitChoice::Any || split == Split::None ||
           (choice == SplitChoice::Train) == isTrainable(split);
}

Filter withoutPicks(Filter filter)
{
    filter.confidence = {};
    filter.verdict = VerdictChoice::Any;
    filter.outcome = OutcomeChoice::Any;
    filter.role = RoleChoice::Any;
    return filter;
}

bool isInSplit(const RankedImages& ranking, const RankedRow& entry, SplitChoice choice)
{
    if (choice != SplitChoice::Train) {
        return choice == SplitChoice::Any || entry.use == Use::Reporting;
    }
    // A set that has no training part at all stays, to compare with.
    return entry.use != Use::Reporting || isTrainable(entry.split) ||
           (entry.split == Split::None && (ranking.sets[entry.set].ood || !ranking.hasSeenImages[entry.set]));
}

Matcher::Matcher(const RankedImages& ranking, const Filter& filter, const FilterContext& context)
    : m_ranking(&ranking)
    , m_filter(&filter)
    , m_context(&context)
    , m_trueClass(wantedIndex(ranking.classes, filter.trueClass))
    , m_predictedClass(wantedIndex(ranking.classes, filter.predictedClass))
    , m_topAttribute(wantedIndex(ranking.attributes, filter.topAttribute))
    , m_nameMatches(filter.name.empty() ? std::vector<bool>() : nameMatches(ranking, filter.name))
{
    const auto isChosen = [&](const ScoreSet& set) { return !set.stored && set.name == filter.set; };
    const auto chosen = std::ranges::find_if(ranking.sets, isChosen);
    for (const ScoreSet& set : ranking.sets) {
        const bool hasRole = filter.role == RoleChoice::Any || (filter.role == RoleChoice::Ood) == set.ood;
        m_listedSets.push_back(!set.stored && hasRole && (filter.set.empty() || isChosen(set)));
        m_countedSets.push_back(chosen == ranking.sets.end() || isChosen(set) || set.ood != chosen->ood);
    }
}

bool Matcher::lists(const RankedRow& entry) const
{
    return m_listedSets[entry.set] && isInSplit(*m_ranking, entry, m_filter->split) && passesScore(entry) &&
           passesLabel(entry) && passesContent(entry);
}

bool Matcher::counts(const RankedRow& entry) const
{
    return isInSplit(*m_ranking, entry, m_filter->split) && countsInItsSplit(entry);
}

bool Matcher::leavesOut(const RankedRow& entry) const
{
    return m_filter->split == SplitChoice::Test && entry.use != Use::Reporting && countsInItsSplit(entry);
}

bool Matcher::countsInItsSplit(const RankedRow& entry) const
{
    const ScoreSet& set = m_ranking->sets[entry.set];
    return entry.readable && entry.edit != Edit::Excluded && m_countedSets[entry.set] && passesScore(entry) &&
           (set.stored || ((set.ood || passesLabel(entry)) && passesContent(entry)));
}

bool Matcher::passesScore(const RankedRow& entry) const
{
    const ValueRange range = m_filter->confidence;
    if (!entry.readable) {
        return range == ValueRange() && m_filter->verdict == VerdictChoice::Any;
    }
    if (entry.unitScore > range.high || (entry.unitScore <= range.low && range.low > 0)) {
        return false;
    }
    const std::optional<double> tau = m_context->tau;
    switch (m_filter->verdict) {
    case VerdictChoice::Accepted:
        return !tau || !isOod(entry.unitScore, *tau);
    case VerdictChoice::Rejected:
        return tau && isOod(entry.unitScore, *tau);
    case VerdictChoice::NearTau:
        return tau && std::abs(entry.unitScore - *tau) <= nearTau;
    default:
        return true;
    }
}

bool Matcher::passesLabel(const RankedRow& entry) const
{
    const OutcomeChoice outcome = m_filter->outcome;
    const FamiliarityChoice familiarity = m_filter->familiarity;
    return (outcome != OutcomeChoice::Right || entry.correctness == Correctness::Right) &&
           (outcome != OutcomeChoice::Wrong || entry.correctness == Correctness::Wrong) &&
           (outcome != OutcomeChoice::Unreadable || !entry.readable) &&
           (familiarity != FamiliarityChoice::Seen || entry.familiarity == Familiarity::Seen) &&
           (familiarity != FamiliarityChoice::Unseen || entry.familiarity == Familiarity::Unseen) &&
           (!m_trueClass || entry.trueClass == *m_trueClass);
}

bool Matcher::passesContent(const RankedRow& entry) const
{
    return (!m_predictedClass || entry.predictedClass == *m_predictedClass) &&
           (!m_topAttribute || entry.topAttribute == *m_topAttribute) &&
           (m_nameMatches.empty() || m_nameMatches[entry.nameRank]) &&
           (m_filter->tag.empty() || (m_context->hasTag && m_context->hasTag(m_ranking->sets[entry.set],
                                                                             *entry.image, m_filter->tag)));
}

} // namespace apn

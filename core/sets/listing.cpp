#include "core/sets/listing.h"

#include "core/stats/threshold.h"

#include <algorithm>
#include <numeric>

namespace apn {
namespace {

/// A small number that orders the entry by anything but confidence and tags.
std::uint32_t rankOf(const RankedRow& entry, SortKey key)
{
    switch (key) {
    case SortKey::Name:
        return entry.nameRank;
    case SortKey::Outcome:
        return static_cast<std::uint32_t>(entry.correctness);
    case SortKey::TrueClass:
        return entry.trueClass + 1;
    case SortKey::PredictedClass:
        return entry.predictedClass + 1;
    case SortKey::TopAttribute:
        return entry.topAttribute + 1;
    case SortKey::Split:
        return (static_cast<std::uint32_t>(entry.use) << 2U) | static_cast<std::uint32_t>(entry.split);
    default:
        return entry.set;
    }
}

/// A stable counting sort: ranks are no larger than the ranking, so it is linear.
std::vector<std::uint32_t> sortedByRank(const std::vector<std::uint32_t>& order,
                                        std::vector<std::uint32_t> ranks, bool descending)
{
    const std::uint32_t highest = ranks.empty() ? 0 : std::ranges::max(ranks);
    std::vector<std::uint32_t> starts(highest + 2);
    for (std::uint32_t& rank : ranks) {
        rank = descending ? highest - rank : rank;
        ++starts[rank + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint32_t> sorted(order.size());
    for (std::size_t index = 0; index < order.size(); ++index) {
        sorted[starts[ranks[index]]++] = order[index];
    }
    return sorted;
}

} // namespace

std::optional<std::size_t> Listing::positionOf(ImageKey key) const
{
    const auto entry =
        std::ranges::find(ranking->rows, key, [this](const RankedRow& row) { return ranking->keyOf(row); });
    const auto found = std::ranges::find(order, entry - ranking->rows.begin());
    return found == order.end() ? std::nullopt : std::optional<std::size_t>(found - order.begin());
}

std::optional<std::size_t> Listing::placeOf(double tau) const
{
    if (sorting.key != SortKey::Confidence || shortlist) {
        return std::nullopt;
    }
    const auto comesBefore = [&](std::uint32_t index) {
        const RankedRow& entry = ranking->rows[index];
        return entry.readable && isOod(entry.unitScore, tau) != sorting.descending;
    };
    return std::ranges::partition_point(order, comesBefore) - order.begin();
}

Listing makeListing(const std::shared_ptr<const RankedImages>& ranking, const Matcher& matcher,
                    Sorting sorting,
                    const std::function<std::uint32_t(const ScoreSet&, const ScoredImage&)>& tagRank)
{
    Listing listing{.ranking = ranking, .sorting = sorting};
    listing.order.reserve(ranking->rows.size());
    std::vector<std::uint32_t> unreadable;
    for (std::uint32_t index = 0; index < ranking->rows.size(); ++index) {
        if (const RankedRow& entry = ranking->rows[index]; matcher.lists(entry)) {
            (entry.readable ? listing.order : unreadable).push_back(index);
        }
    }
    if (sorting.descending || sorting.key != SortKey::Confidence) {
        std::ranges::reverse(listing.order);
    }
    listing.order.insert(listing.order.end(), unreadable.begin(), unreadable.end());
    if (sorting.key != SortKey::Confidence) {
        std::vector<std::uint32_t> ranks;
        ranks.reserve(listing.size());
        for (const std::uint32_t index : listing.order) {
            const RankedRow& entry = ranking->rows[index];
            ranks.push_back(sorting.key == SortKey::Tags && tagRank
                                ? tagRank(ranking->sets[entry.set], *entry.image)
                                : rankOf(entry, sorting.key));
        }
        listing.order = sortedByRank(listing.order, std::move(ranks), sorting.descending);
    }
    return listing;
}

Listing listingOf(const std::shared_ptr<const RankedImages>& ranking, const Matcher& matcher,
                  const std::shared_ptr<const Shortlist>& shortlist)
{
    Listing listing{.ranking = ranking, .shortlist = shortlist};
    const RowFinder rows(*ranking);
    for (std::uint32_t place = 0; place < shortlist->keys.size(); ++place) {
        if (const RankedRow* entry = rows.find(shortlist->keys[place]);
            entry != nullptr && matcher.lists(*entry)) {
            listing.order.push_back(static_cast<std::uint32_t>(entry - ranking->rows.data()));
            listing.places.push_back(place);
        }
    }
    return listing;
}

} // namespace apn

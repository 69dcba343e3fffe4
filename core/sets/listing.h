#pragma once

#include "core/sets/filter.h"

namespace apn {

/// What the browser can sort by.
enum class SortKey : std::uint8_t {
    Name,
    Confidence,
    Outcome,
    TrueClass,
    PredictedClass,
    TopAttribute,
    Split,
    Set,
    Tags
};

struct Sorting
{
    SortKey key = SortKey::Confidence;
    bool descending = true;

    bool operator==(const Sorting&) const = default;
};

/// The images that pass a filter, in order. Equals are in the order of their confidence, and unreadable ones
/// last.
struct Listing
{
    std::shared_ptr<const RankedImages> ranking = std::make_shared<const RankedImages>();
    Sorting sorting;
    std::vector<std::uint32_t> order; ///< indices into the ranking's rows

    std::size_t size() const { return order.size(); }
    const RankedRow& at(std::size_t position) const { return ranking->rows[order[position]]; }
    ImageKey keyAt(std::size_t position) const { return ranking->keyOf(at(position)); }
    std::optional<std::size_t> positionOf(ImageKey key) const;

    /// How many images come before τ. Nothing unless they are sorted by confidence.
    std::optional<std::size_t> placeOf(double tau) const;
};

/// `tagRank` orders an image by its tags, and is needed only to sort by them.
Listing makeListing(const std::shared_ptr<const RankedImages>& ranking, const Matcher& matcher,
                    Sorting sorting,
                    const std::function<std::uint32_t(const ScoreSet&, const ScoredImage&)>& tagRank = {});

} // namespace apn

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

/// What a search says of one image that it found.
struct Remark
{
    std::string text;
    std::optional<Point> place; ///< that it points at, in fractions of the photograph
    std::string suggested;      ///< the class that the image should have, if the search is for wrong labels
};

/// Images that a search has found, in its own order. It holds through edits and new scores.
struct Shortlist
{
    std::string title;
    std::vector<ImageKey> keys;
    bool ofAllSplits = false; ///< its training images are listed whatever the filter says of them
    std::function<Remark(std::size_t)> remark = [](std::size_t) { return Remark(); };
};

/// The images that pass a filter, in order. Equals are in the order of their confidence, and unreadable ones
/// last.
struct Listing
{
    std::shared_ptr<const RankedImages> ranking = std::make_shared<const RankedImages>();
    Sorting sorting;
    std::vector<std::uint32_t> order;           ///< indices into the ranking's rows
    std::shared_ptr<const Shortlist> shortlist; ///< if it is set, it has chosen the images and their order
    std::vector<std::uint32_t> places;          ///< of each of them in the shortlist

    std::size_t size() const { return order.size(); }
    const RankedRow& at(std::size_t position) const { return ranking->rows[order[position]]; }
    ImageKey keyAt(std::size_t position) const { return ranking->keyOf(at(position)); }
    std::optional<std::size_t> positionOf(ImageKey key) const;
    Remark remarkAt(std::size_t position) const
    {
        return shortlist ? shortlist->remark(places[position]) : Remark();
    }

    /// How many images come before τ. Nothing unless they are sorted by confidence.
    std::optional<std::size_t> placeOf(double tau) const;
};

/// `tagRank` orders an image by its tags, and is needed only to sort by them.
Listing makeListing(const std::shared_ptr<const RankedImages>& ranking, const Matcher& matcher,
                    Sorting sorting,
                    const std::function<std::uint32_t(const ScoreSet&, const ScoredImage&)>& tagRank = {});

/// Those of the shortlist's images that the matcher lists.
Listing listingOf(const std::shared_ptr<const RankedImages>& ranking, const Matcher& matcher,
                  const std::shared_ptr<const Shortlist>& shortlist);

} // namespace apn

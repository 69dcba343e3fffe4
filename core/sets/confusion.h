#pragma once

#include "core/sets/analysis.h"

namespace apn {

/// Classes are indices into the ranking's.
struct ConfusionCell
{
    std::int32_t truth = noIndex;
    std::int32_t predicted = noIndex;
    std::size_t count = 0;

    bool operator==(const ConfusionCell&) const = default;
};

/// How often each class was taken for each, in an analysis's labelled images.
struct Confusion
{
    std::shared_ptr<const Analysis> analysis = std::make_shared<const Analysis>();
    std::vector<ConfusionCell>
        cells; ///< those with an image: the errors from the commonest, and then the rest
    std::vector<std::size_t> totals; ///< per class, of the images that truly have it
    std::size_t classCount = 0;      ///< of those in any cell

    double shareOf(const ConfusionCell& cell) const
    {
        return static_cast<double>(cell.count) / static_cast<double>(totals[cell.truth]);
    }
    /// At most so many, from the commonest errors, and ordered so that confused ones are neighbours.
    std::vector<std::int32_t> classes(std::size_t most) const;
    /// The most confident first.
    std::vector<const RankedRow*> imagesIn(const ConfusionCell& cell) const;
};

Confusion confusionOf(const std::shared_ptr<const Analysis>& analysis);

} // namespace apn

#pragma once

#include "core/diagnosis/weak_spots.h"
#include "core/reporting/scored_input.h"

namespace apn {

struct Failures
{
    WeakSpots spots;
    std::vector<std::string> prototypes; ///< the names that the spots point into
    std::size_t images = 0;
};

/// The weak spots among the labelled images that the input's analysis counts. Throws Error or Cancelled.
Failures findFailures(const ScoredInput& input, const Job& job);

/// Such as "12% right when “Water” is strong, 81% otherwise".
std::string inWords(const WeakSpot& spot, const Failures& failures);

/// The spot's images with its prototype's peak: the wrong ones first, and then by how well they fit it.
/// Throws Error or Cancelled.
std::vector<Patch> imagesIn(const WeakSpot& spot, const ScoredInput& input, const Job& job);

} // namespace apn

#pragma once

#include "core/reporting/scored_input.h"
#include "core/reporting/table.h"

// Two models on the same sets, which both inputs have in the same order.

namespace apn {

/// Every metric, side by side. Throws Error or Cancelled.
Table comparisonTable(const ScoredInput& first, const ScoredInput& second, std::size_t bins, const Job& job);

/// The images that get another verdict or, in an in-distribution set, another class. The first column's exact
/// text is the image's whole path. Those that one model has right and the other wrong come first.
Table disagreementTable(const ScoredInput& first, const ScoredInput& second);

} // namespace apn

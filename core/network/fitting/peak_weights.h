#pragma once

#include "core/base/array.h"
#include "core/base/job.h"

namespace apn {

/// A, prototypes x classes, for logits that are weighted sums of the prototypes' peaks: a logistic regression
/// without an intercept. `peaks` is images x prototypes. Throws Error or Cancelled.
Matrix fitPeakWeights(const Matrix& peaks, const std::vector<std::int64_t>& labels, std::size_t classCount,
                      const Job& job);

} // namespace apn

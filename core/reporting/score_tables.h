#pragma once

#include "core/reporting/scored_input.h"
#include "core/reporting/table.h"

// Tables about the scores and the prototypes. They throw Error or Cancelled.

namespace apn {

/// How well each score finds errors and each OOD set. Its column "score" has the scores' keys.
Table scoreTable(std::span<const ScoredInput> inputs, const Job& job, std::size_t threads = 1);

/// The calibration of p(x) and of the softmax, before and after each recalibration. Likewise with "score".
Table recalibrationTable(std::span<const ScoredInput> inputs, std::size_t bins, const Job& job,
                         std::size_t threads = 1);

/// With the input's τ if it is for p(x), and otherwise with the run's own.
Audit auditOf(const ScoredInput& input, const Job& job);

/// The audit's headline figures, in a sentence or two.
std::string summaryOf(const Audit& audit);

/// A row for each prototype of each audit, in their order.
Table prototypeTable(std::span<const Audit> audits);

} // namespace apn

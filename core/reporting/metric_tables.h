#pragma once

#include "core/reporting/scored_input.h"
#include "core/reporting/table.h"

// The tables of a paper, with a row or more for each input. Those with a Job throw Error or Cancelled.

namespace apn {

/// A share is shown in percent, which its name says.
TableCell metricCell(Metric metric, std::optional<double> value);
TableCell metricNameCell(Metric metric);

Table accuracyTable(std::span<const ScoredInput> inputs, const Job& job);
/// For all labelled images, and for seen and unseen classes apart.
Table calibrationTable(std::span<const ScoredInput> inputs, std::size_t bins, const Job& job);
Table oodTable(std::span<const ScoredInput> inputs, const Job& job);
/// Every metric, one a row, with its bootstrap interval.
Table metricsTable(std::span<const ScoredInput> inputs, std::size_t bins, const Job& job);
Table classTable(std::span<const ScoredInput> inputs);

} // namespace apn

#pragma once

#include "core/sets/audit.h"
#include "core/sets/evaluation.h"

#include <QString>

// What stays in a run's file until an analysis asks for it.

namespace apn {

/// By set id.
using RunPaths = std::map<std::uint32_t, QString>;

/// The softmax of the analysis's labelled images, from the runs in `runPaths` or from the tables' columns.
/// Nothing if one of the images has none, or they are past maxClassProbabilities. Throws Error or Cancelled.
std::optional<ClassProbabilities> readClassProbabilities(const Analysis& analysis, const RunPaths& runPaths,
                                                         const Job& job = {});

/// Of the images that the analysis counts, with the peaks that the runs in `runPaths` have. `tau` is for
/// p(x). Throws Error or Cancelled.
Audit auditPrototypes(const std::shared_ptr<const Analysis>& analysis, std::optional<double> tau,
                      const RunPaths& runPaths, const Job& job = {});

} // namespace apn

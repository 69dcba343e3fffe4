#pragma once

#include "app/output/shared_output.h"
#include "core/explain/deletion.h"
#include "core/reporting/scored_input.h"

namespace apn {

/// What `evaluate` says beyond the metrics of one score.
struct Review
{
    ScoredInput input;
    std::size_t bins = 0;
    std::size_t threads = 1; ///< for comparing the scores
    Audit audit;
    double coverage = 0;
    std::optional<ClassSetQuality> classSets;
    std::optional<DeletionCheck> deletion; ///< the mean of `deletionImages`
    std::size_t deletionImages = 0;
};

/// Adds "scores", "p_correct", "temperature", "class_sets", "prototypes" and "deletion".
void addReview(OrderedJson& object, const Review& review);
/// It starts with a line break.
std::string asText(const Review& review);

} // namespace apn

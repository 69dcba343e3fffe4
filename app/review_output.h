#pragma once

#include "app/commands.h"
#include "core/domain/deletion.h"
#include "core/reporting/scored_input.h"

#include <nlohmann/json_fwd.hpp>

namespace apn {

/// What `evaluate` says beyond the metrics of one score.
struct Review
{
    ScoredInput input;
    std::size_t bins = 0;
    Audit audit;
    double coverage = 0;
    std::optional<ClassSetQuality> classSets;
    std::optional<DeletionCheck> deletion; ///< the mean of `deletionImages`
    std::size_t deletionImages = 0;
};

/// Throws Error.
Review reviewOf(const ScoredInput& input, const EvaluateArguments& arguments, const Job& job);

/// Adds "scores", "p_correct", "class_sets", "prototypes" and "deletion".
void addReview(nlohmann::ordered_json& object, const Review& review);
/// It starts with a line break.
std::string asText(const Review& review);

} // namespace apn

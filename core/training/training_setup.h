#pragma once

#include "core/training/training.h"
#include "core/training/training_plan.h"
#include "core/training/tuning_recipe.h"

namespace apn {

/// All that follows from the options before an image is read.
struct TrainingSetup
{
    TrainingPlan plan; ///< with the OOD images last
    EditCounts edits;
    std::vector<ImagePrint> relabelled;
    std::vector<std::string> oodNames;
    std::optional<TuningRecipe> tuning;
    Matrix publishedAttributes; ///< the published recipe's A
    /// A hash of what decides the saved state: the recipe, the attributes, and each file's path, size and
    /// time.
    std::string fingerprint;
    TrainingPreview preview; ///< its warnings were notices
};

/// Throws Error or Cancelled.
TrainingSetup setUpTraining(const TrainingOptions& options, const Job& job);

/// Throws Error if fewer than two classes are seen.
void requireTwoClasses(const std::vector<bool>& seen, const TrainingOptions& options);

} // namespace apn

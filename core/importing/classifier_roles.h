#pragma once

#include "core/importing/model_import.h"
#include "core/training/training_plan.h"

namespace apn {

/// What the import of a classifier does with a dataset's images.
struct ClassifierPlan
{
    std::vector<PlannedImage> images;  ///< to discover prototypes in, and to calibrate on
    std::vector<HeldOutImage> heldOut; ///< those that are left to report on
    ImageRecord record;                ///< of what trained the classifier, and of what is kept to report on
    std::vector<std::string> remarks;
};

/// `classNames` are the classifier's. No image that may have trained it calibrates it. Throws Error where it
/// cannot be known which those are, or Cancelled.
ClassifierPlan planImport(Dataset dataset, std::span<const std::string> classNames,
                          const ImportOptions& options, const Job& job);

} // namespace apn

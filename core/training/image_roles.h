#pragma once

#include "core/training/training_plan.h"

namespace apn {

/// For each image of each dataset. Nothing for one that is not used.
using ImageRoles = std::vector<std::vector<std::optional<Role>>>;

/// Of each class of the first dataset, a fifth is held out for calibration and, if the dataset has no test
/// images, a tenth for testing. With `ownData`, its validation split or else a further tenth is held out for
/// validation. Files with the same bytes never have different roles.
///
/// Near copies are trained on or held out together. The dataset's own test images keep their role even if
/// they are near copies of its other images, and a notice counts those.
///
/// The other datasets only add training images, so they may be of another kind than the model will meet. They
/// never bring in a test or held-out image, as a copy or by its name. Throws Cancelled.
ImageRoles chooseRoles(std::span<const Dataset> datasets, const HoldOut& holdOut, const Job& job);

} // namespace apn

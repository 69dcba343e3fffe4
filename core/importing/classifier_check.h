#pragma once

#include "core/training/study.h"

namespace apn {

/// Throws Error, with the likely causes, if the classifier is right about as often as a guess on the study's
/// images, or gives some classes each other's names.
void requireBetterThanChance(const Study& study, const Model& model);

} // namespace apn

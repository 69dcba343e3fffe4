#pragma once

#include "core/training/training.h"

namespace apn {

/// Writes the images as a table beside the model, and returns its path. It replaces no file that has other
/// content. Throws Error.
QString writeHeldOut(const QString& model, const std::vector<HeldOutImage>& images);

} // namespace apn

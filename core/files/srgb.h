#pragma once

#include "core/files/stored_image.h"

namespace apn {

/// The image as three bands of 8-bit sRGB, with transparency on white, and not yet upright. `white` is the
/// sample that is full light. An 8-bit image in sRGB, or without a profile, keeps its very bytes.
vips::VImage inSrgb(const StoredImage& image, int white);

} // namespace apn

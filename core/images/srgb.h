#pragma once

#include "core/base/image.h"
#include "core/images/stored_image.h"

namespace apn {

/// Whether inSrgb() keeps its samples.
bool isSrgbAlready(const StoredImage& image, int white);

/// Decodes the image into 8-bit sRGB, with transparency on white, and not yet upright. `white` is the sample
/// that is full light. An 8-bit image in sRGB, or without a profile, keeps its very bytes. Throws
/// vips::VError.
RgbImage inSrgb(const StoredImage& image, int white);

} // namespace apn

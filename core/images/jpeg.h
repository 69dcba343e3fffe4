#pragma once

#include "core/base/image.h"

#include <string>

namespace apn {

/// The bytes of a JPEG file, for a small picture that is only looked at.
std::string jpegOf(const RgbImage& image);

} // namespace apn

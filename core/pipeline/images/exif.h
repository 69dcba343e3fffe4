#pragma once

#include <cstdint>
#include <span>

namespace apn {

/// The orientation (1 to 8) in an EXIF block; 1, upright, where it gives none. OpenCV applies the orientation
/// only when it also drops transparency, and does not tell it.
int exifOrientation(std::span<const std::uint8_t> block);

} // namespace apn

#pragma once

#include "core/base/image.h"

#include <array>

namespace apn {

inline constexpr std::size_t sketchSide = 32;

/// A tiny picture of a whole photograph, by which its copies are known whatever the model: squashed to a
/// square, in greys, row after row from the top. Runs store its bytes.
using Sketch = std::array<std::uint8_t, sketchSide * sketchSide>;

/// Black if the photograph has no pixels.
Sketch sketchOf(const RgbImage& photo);

} // namespace apn

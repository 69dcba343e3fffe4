#pragma once

#include "core/base/image.h"

#include <array>

namespace apn {

/// A tiny picture of a whole photograph, by which its copies are known whatever the model. Runs store its
/// bytes.
using Sketch = std::array<std::uint8_t, 1024>;

Sketch sketchOf(const RgbImage& photo);

} // namespace apn

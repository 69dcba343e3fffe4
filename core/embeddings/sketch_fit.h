#pragma once

#include "core/embeddings/sketch.h"

namespace apn {

/// How well the detail of two sketches agrees, up to 1, once one is shifted and stretched onto the other. It
/// is 0 if that takes more than a light crop of each, or if they differ in more than detail.
float fitOfSketches(const Sketch& first, const Sketch& second);

} // namespace apn

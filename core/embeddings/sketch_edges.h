#pragma once

#include "core/embeddings/sketch.h"

namespace apn {

/// How much of each of eight directions of edge each sixteenth of the sketch has, much as in Lowe's SIFT. A
/// light crop changes it little, so copies have a high cosine.
std::array<float, 128> edgeDirectionsOf(const Sketch& sketch);

/// Whether it has no more in it than gradients, upright or level lines and one box. Some crop of such a
/// picture fits many others, so a fit says nothing about it.
bool isPlainSketch(const Sketch& sketch);

} // namespace apn

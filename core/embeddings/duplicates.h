#pragma once

#include "core/base/job.h"
#include "core/embeddings/sketch.h"

#include <span>

namespace apn {

/// For each photograph, the place of the first one in its group of copies, which may be its own. A copy may
/// be resized, compressed again or lightly cropped. Throws Cancelled.
std::vector<std::uint32_t> firstCopies(std::span<const Sketch> sketches, const Job& job = {});

} // namespace apn

#pragma once

#include "core/base/image.h"
#include "core/base/job.h"
#include "core/embeddings/embeddings.h"

namespace apn {

/// A place in the plane for each row, with similar rows near each other. Both coordinates are from 0 to 1, on
/// one scale. The same rows always give the same places. Throws Cancelled.
std::vector<Point> project(const Embeddings& rows, const Job& job = {});

} // namespace apn

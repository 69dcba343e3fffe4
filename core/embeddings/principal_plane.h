#pragma once

#include "core/base/job.h"
#include "core/embeddings/embeddings.h"

namespace apn {

struct PlanePoint
{
    float x = 0;
    float y = 0;
};

/// Each row along the two principal components of a sample. The first has a variance of 1 there, unless the
/// rows are all the same. Throws Cancelled.
std::vector<PlanePoint> principalPlane(const Embeddings& rows, const Job& job);

} // namespace apn

#pragma once

#include "core/pipeline/datasets/dataset.h"

namespace apn {

/// The split of each image, from xlsa17's att_splits.mat. The result follows that file's order of images,
/// which for CUB is the sorted list of all paths, present or not. Throws Error if it is for another number of
/// images.
std::vector<Split> readXlsaSplit(const QString& path, std::size_t imageCount);

} // namespace apn

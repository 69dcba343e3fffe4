#pragma once

#include "core/datasets/dataset.h"

namespace apn {

/// xlsa17's att_splits.mat: in a dataset's own folder, beside it, or in an xlsa17/data/`dataset` in either
/// place. Empty if there is none.
QString findXlsaSplit(const QString& root, const QString& dataset);

/// How many images the split is for.
std::size_t xlsaImageCount(const QString& path);

/// The split of each image, from xlsa17's att_splits.mat. The result follows that file's order of images,
/// which for CUB is the sorted list of all paths, present or not. Throws Error if it is for another number of
/// images.
std::vector<Split> readXlsaSplit(const QString& path, std::size_t imageCount);

/// The file's `att` as it is stored, with its columns in the order of the dataset's classes, to which they
/// are joined by name. Nothing if it has no `att`. Throws Error if it is for other classes or attributes.
std::optional<Matrix> readXlsaAttributes(const QString& path, const Dataset& dataset);

} // namespace apn

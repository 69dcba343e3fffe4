#pragma once

#include "core/datasets/dataset.h"

#include <span>

namespace apn {

/// Gives images, sorted by name, the classes and splits that their folders stand for. It reads only the
/// names. Sets the dataset's layout, and adds to its notes. Throws Error if the folders can be read in
/// several ways.
void readClassFolders(std::span<LayoutRow> images, ListingChoices::Folders said, Dataset& dataset);

/// Whether those are classes for certain. One folder is not, and neither are images and masks, or part_1 and
/// part_2.
bool haveRealClasses(std::span<const LayoutRow> images);

} // namespace apn

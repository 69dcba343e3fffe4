#pragma once

#include "core/datasets/dataset.h"

namespace apn {

/// Where the window keeps this model's run of this dataset, in `cacheFolder`. If the dataset has moved, its
/// old run is brought there first. Throws Error.
QString cachedRunPath(const QString& cacheFolder, const Dataset& dataset, const std::string& modelHash);

} // namespace apn

#pragma once

#include "core/importing/model_import.h"
#include "core/importing/published_weights.h"

namespace apn {

/// Gives a checkpoint of the published code its names and classes, from the dataset. Throws Error or
/// Cancelled.
ImportResult importCheckpoint(PublishedWeights weights, const ImportOptions& options, const Job& job);

} // namespace apn

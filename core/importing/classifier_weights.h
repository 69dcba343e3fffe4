#pragma once

#include "core/model/model.h"
#include "core/model_files/network_config.h"

namespace apn {

/// A ResNet or a vision transformer, in our terms.
struct ClassifierWeights
{
    Weights backbone;             ///< as graphOf() takes it
    LinearHead head;              ///< a single output has become two, the first of them 0
    std::optional<int> inputSide; ///< that a transformer's positions are for
};

/// From the names of torchvision, timm or transformers, under any prefix such as a Lightning module adds.
/// Every tensor must find its place, since a network with one layer more would give other predictions. Throws
/// Error, without a file name.
ClassifierWeights fromClassifierNames(Weights tensors, const NetworkConfig& config);

} // namespace apn

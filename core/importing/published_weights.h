#pragma once

#include "core/model/model.h"

namespace apn {

/// A checkpoint's tensors, in our terms.
struct PublishedWeights
{
    Weights backbone; ///< under torchvision's names
    Heads heads;      ///< a checkpoint does not say which pooling
    std::size_t depth = 0;
};

/// Whether it has either of the published code's heads.
bool hasPublishedNames(const Weights& tensors);

/// From the names of the published code: resnet.0 to resnet.7, prototype_vectors.layer4 and ALE_vector.
/// Throws Error, without a file name, that names a missing, misshapen or foreign tensor as the file does.
PublishedWeights fromPublishedNames(Weights tensors);

} // namespace apn

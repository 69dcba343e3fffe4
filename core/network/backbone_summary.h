#pragma once

#include "core/domain/array.h"
#include "core/domain/crop.h"

namespace apn {

/// What a backbone's weights tell before they are loaded.
struct BackboneSummary
{
    std::string architecture; ///< such as "ResNet-50" or "DINOv2 ViT-S/14"
    std::int64_t featureWidth = 0;
    bool canBeFineTuned = false;
};

/// The tensors' names tell a DINOv2 from a ResNet. Throws the Errors of dinov2LayoutOf() or layoutOf().
BackboneSummary summaryOf(const Weights& backbone, const Preprocessing& preprocessing);

} // namespace apn

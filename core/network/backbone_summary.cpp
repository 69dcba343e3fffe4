#include "core/network/backbone_summary.h"

#include "core/network/dinov2_layout.h"
#include "core/network/resnet_layout.h"

namespace apn {

BackboneSummary summaryOf(const Weights& backbone, const Preprocessing& preprocessing)
{
    if (hasDinov2Names(backbone)) {
        const Dinov2Layout layout = dinov2LayoutOf(backbone, preprocessing.cropSide);
        return {.architecture = layout.architecture(), .featureWidth = layout.width, .canBeFineTuned = false};
    }
    const ResNetLayout layout = layoutOf(backbone);
    return {
        .architecture = layout.architecture(), .featureWidth = layout.featureWidth(), .canBeFineTuned = true};
}

} // namespace apn

#include "core/network/detail/backbone.h"

#include "core/network/detail/dinov2.h"
#include "core/network/detail/resnet.h"

namespace apn {

std::unique_ptr<Backbone> makeBackbone(const Weights& weights, const Preprocessing& preprocessing,
                                       const Device& device)
{
    if (hasDinov2Names(weights)) {
        return std::make_unique<Dinov2>(weights, preprocessing, device);
    }
    return std::make_unique<ResNet>(weights, preprocessing, device);
}

} // namespace apn

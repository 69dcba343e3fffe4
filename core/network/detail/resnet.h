#pragma once

#include "core/network/detail/backbone.h"
#include "core/network/detail/convolution.h"
#include "core/network/detail/input_layer.h"
#include "core/network/resnet_layout.h"

namespace apn {

/// A ResNet, frozen.
class ResNet final : public Backbone
{
public:
    /// Throws the Errors of layoutOf().
    ResNet(const Weights& weights, const Preprocessing& preprocessing, const Device& device);

    at::Tensor features(std::span<const RgbImage> crops) override;

private:
    struct Block
    {
        std::vector<Convolution> path;
        std::optional<Convolution> projection;
    };

    ResNetLayout m_layout;
    InputLayer m_input;
    Convolution m_stem;
    std::vector<Block> m_blocks;
};

} // namespace apn

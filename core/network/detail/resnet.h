#pragma once

#include "core/domain/crop.h"
#include "core/network/detail/convolution.h"
#include "core/network/resnet_layout.h"

namespace apn {

/// Turns crops into a network's input. Making one also sets LibTorch up for the device.
class InputLayer
{
public:
    InputLayer(const Preprocessing& preprocessing, const Device& device);

    /// images x 3 x side x side, channels-last, on the device. The crops have the preprocessing's size.
    at::Tensor normalised(std::span<const RgbImage> crops) const;

private:
    std::int64_t m_side;
    at::Tensor m_mean;
    at::Tensor m_deviation;
};

/// A ResNet, frozen. For one thread at a time.
class ResNet
{
public:
    /// Throws the Errors of layoutOf().
    ResNet(const Weights& weights, const Preprocessing& preprocessing, const Device& device);

    const ResNetLayout& layout() const { return m_layout; }

    /// images x rows x columns x feature width, on the device. The crops have the preprocessing's size.
    at::Tensor features(std::span<const RgbImage> crops);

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

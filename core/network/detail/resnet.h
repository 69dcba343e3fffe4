#pragma once

#include "core/domain/crop.h"
#include "core/network/detail/convolution.h"

namespace apn {

/// torchvision's ResNet (stride in the 3x3 convolution) up to layer4, frozen. For one thread at a time.
class ResNet
{
public:
    /// `weights` has torchvision's names, which timm shares; the depth and the widths follow from them.
    /// Throws Error, naming the tensor, if one is missing, misshapen or foreign to a plain ResNet.
    ResNet(const Weights& weights, const Preprocessing& preprocessing, const Device& device);

    /// Such as "ResNet-50".
    std::string architecture() const;
    std::int64_t featureWidth() const { return m_blocks.back().path.back().outputChannels(); }

    /// images x rows x columns x feature width, on the device. The crops have the preprocessing's size.
    at::Tensor features(std::span<const RgbImage> crops);

private:
    class Loader;

    struct Block
    {
        std::vector<Convolution> path;
        std::optional<Convolution> projection; ///< on the shortcut, where the shape changes
    };

    ResNet(Loader loader, const Preprocessing& preprocessing, const Device& device);
    at::Tensor normalised(std::span<const RgbImage> crops) const;

    Convolution m_stem;
    std::vector<Block> m_blocks;
    std::int64_t m_side;
    at::Tensor m_mean;
    at::Tensor m_deviation;
};

} // namespace apn

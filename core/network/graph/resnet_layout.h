#pragma once

#include "core/base/array.h"

#include <optional>

namespace apn {

/// A square convolution without a bias, padded by half its kernel, and the batch norm after it.
struct ConvolutionLayout
{
    std::string name; ///< such as "layer1.0.conv1"
    std::string norm; ///< such as "layer1.0.bn1"
    std::int64_t outputs = 0;
    std::int64_t stride = 1;
};

struct BlockLayout
{
    int layer = 1; ///< from 1 to 4
    std::vector<ConvolutionLayout> path;
    std::optional<ConvolutionLayout> projection; ///< on the shortcut, where the shape changes
};

/// torchvision's ResNet (stride in the 3x3 convolution) up to layer4.
struct ResNetLayout
{
    ConvolutionLayout stem;
    std::vector<BlockLayout> blocks;

    /// Such as 50.
    std::size_t depth() const;
    /// Such as "ResNet-50".
    std::string architecture() const { return "ResNet-" + std::to_string(depth()); }
    std::int64_t featureWidth() const
    {
        return blocks.empty() ? stem.outputs : blocks.back().path.back().outputs;
    }
};

inline constexpr double batchNormEpsilon = 1e-5;

/// `weights` has torchvision's names, which timm shares; the depth and the widths follow from them. Throws
/// Error if a tensor is missing, misshapen or foreign to a plain ResNet; its cause starts "the tensor NAME".
ResNetLayout layoutOf(const Weights& weights);

} // namespace apn

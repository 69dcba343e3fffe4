#pragma once

#include "core/network/graph/resnet_layout.h"
#include "core/network/inference/input_layer.h"

namespace apn {

using NamedTensors = std::map<std::string, at::Tensor>;

Weights toWeights(const NamedTensors& tensors);

/// A ResNet whose layer2 to layer4 take gradients. Unlike ResNet, it keeps batch norm apart.
class TunableResNet
{
public:
    /// Throws the Errors of layoutOf().
    TunableResNet(const Weights& weights, const Preprocessing& preprocessing, const Device& device);

    /// Under torchvision's names. A change to one of them changes the network.
    const NamedTensors& tensors() const { return m_tensors; }

    /// images x rows x columns x feature width. With `batchStatistics`, every batch norm uses the batch's own
    /// and moves its stored ones towards them.
    at::Tensor features(std::span<const RgbImage> crops, bool batchStatistics) const;

private:
    void load(const Weights& weights, const ConvolutionLayout& layout, bool trained, at::Device device);
    at::Tensor convolve(const at::Tensor& input, const ConvolutionLayout& layout, bool batchStatistics) const;

    ResNetLayout m_layout;
    InputLayer m_input;
    NamedTensors m_tensors;
};

} // namespace apn

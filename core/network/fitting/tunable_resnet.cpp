#include "core/network/fitting/tunable_resnet.h"

#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/max_pool2d.h>

namespace apn {

Weights toWeights(const NamedTensors& tensors)
{
    Weights weights;
    for (const auto& [name, tensor] : tensors) {
        weights[name] = toArray(tensor.detach());
    }
    return weights;
}

TunableResNet::TunableResNet(const Weights& weights, const Preprocessing& preprocessing, const Device& device)
    : m_layout(layoutOf(weights))
    , m_input(preprocessing, device)
{
    load(weights, m_layout.stem, false, torchDevice(device));
    for (const BlockLayout& block : m_layout.blocks) {
        for (const ConvolutionLayout& step : block.path) {
            load(weights, step, block.layer > 1, torchDevice(device));
        }
        if (const std::optional<ConvolutionLayout>& projection = block.projection) {
            load(weights, *projection, block.layer > 1, torchDevice(device));
        }
    }
}

void TunableResNet::load(const Weights& weights, const ConvolutionLayout& layout, bool trained,
                         at::Device device)
{
    const auto copy = [&](const std::string& name, bool takesGradient) {
        const Array& array = weights.at(name);
        m_tensors[name] = borrow(array).clone().to(device).requires_grad_(takesGradient);
    };
    copy(layout.name + ".weight", trained);
    copy(layout.norm + ".weight", trained);
    copy(layout.norm + ".bias", trained);
    copy(layout.norm + ".running_mean", false);
    copy(layout.norm + ".running_var", false);
}

at::Tensor TunableResNet::convolve(const at::Tensor& input, const ConvolutionLayout& layout,
                                   bool batchStatistics) const
{
    constexpr double momentum = 0.1;
    const at::Tensor& weight = m_tensors.at(layout.name + ".weight");
    const auto norm = [&](const char* part) { return m_tensors.at(layout.norm + part); };
    return at::batch_norm(at::conv2d(input, weight, {}, layout.stride, weight.size(2) / 2), norm(".weight"),
                          norm(".bias"), norm(".running_mean"), norm(".running_var"), batchStatistics,
                          momentum, batchNormEpsilon, true);
}

at::Tensor TunableResNet::features(std::span<const RgbImage> crops, bool batchStatistics) const
{
    // Not channels-last: on the CPU its batch norm sums so roughly that gradients are off by percents, and
    // its backward pass crashes on a strided 1x1 convolution of few channels.
    const at::Tensor input = m_input.normalised(crops).contiguous();
    at::Tensor activations = at::max_pool2d(convolve(input, m_layout.stem, batchStatistics).relu_(), 3, 2, 1);
    for (const BlockLayout& block : m_layout.blocks) {
        const at::Tensor shortcut =
            block.projection ? convolve(activations, *block.projection, batchStatistics) : activations;
        for (std::size_t step = 0; step + 1 < block.path.size(); ++step) {
            activations = convolve(activations, block.path[step], batchStatistics).relu_();
        }
        activations = convolve(activations, block.path.back(), batchStatistics).add_(shortcut).relu_();
    }
    return activations.permute({0, 2, 3, 1});
}

} // namespace apn

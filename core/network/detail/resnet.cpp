#include "core/network/detail/resnet.h"

#include <ATen/ops/max_pool2d.h>

namespace apn {
namespace {

Convolution folded(const Weights& weights, const ConvolutionLayout& layout, const Device& device)
{
    const auto statistic = [&](const char* part) { return borrow(weights.at(layout.norm + part)); };
    const at::Tensor scale = statistic(".weight").div(statistic(".running_var").add(batchNormEpsilon).sqrt());
    const at::Tensor bias = statistic(".bias").sub(statistic(".running_mean").mul(scale));
    return {borrow(weights.at(layout.name + ".weight")).mul(scale.view({-1, 1, 1, 1})), bias, layout.stride,
            device};
}

} // namespace

ResNet::ResNet(const Weights& weights, const Preprocessing& preprocessing, const Device& device)
    : m_layout(layoutOf(weights))
    , m_input(preprocessing, device)
    , m_stem(folded(weights, m_layout.stem, device))
{
    for (const BlockLayout& layout : m_layout.blocks) {
        Block& block = m_blocks.emplace_back();
        for (const ConvolutionLayout& step : layout.path) {
            block.path.push_back(folded(weights, step, device));
        }
        if (const std::optional<ConvolutionLayout>& projection = layout.projection) {
            block.projection = folded(weights, *projection, device);
        }
    }
}

at::Tensor ResNet::features(std::span<const RgbImage> crops)
{
    at::Tensor activations = at::max_pool2d(m_stem.rectified(m_input.normalised(crops)), 3, 2, 1);
    for (Block& block : m_blocks) {
        const at::Tensor shortcut = block.projection ? block.projection->linear(activations) : activations;
        for (std::size_t step = 0; step + 1 < block.path.size(); ++step) {
            activations = block.path[step].rectified(activations);
        }
        activations = block.path.back().rectifiedSum(activations, shortcut);
    }
    return activations.permute({0, 2, 3, 1}).contiguous();
}

} // namespace apn

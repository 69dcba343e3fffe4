#include "core/network/detail/resnet.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>

namespace apn {
namespace {

Convolution folded(const Weights& weights, const ConvolutionLayout& layout, const Device& device)
{
    const auto take = [&](const std::string& name) {
        return borrow(weights.at(name).values, weights.at(name).shape);
    };
    const auto statistic = [&](const char* part) { return take(layout.norm + part); };
    const at::Tensor scale = statistic(".weight").div(statistic(".running_var").add(batchNormEpsilon).sqrt());
    const at::Tensor bias = statistic(".bias").sub(statistic(".running_mean").mul(scale));
    return {take(layout.name + ".weight").mul(scale.view({-1, 1, 1, 1})), bias, layout.stride, device};
}

} // namespace

InputLayer::InputLayer(const Preprocessing& preprocessing, const Device& device)
    : m_side(preprocessing.cropSide)
    , m_mean(at::tensor(at::ArrayRef<float>(preprocessing.mean)).to(torchDevice(device)))
    , m_deviation(at::tensor(at::ArrayRef<float>(preprocessing.deviation)).to(torchDevice(device)))
{
    if (device.threads > 0) {
        at::set_num_threads(device.threads);
    }
    if (device.cudaIndex) {
        // cuDNN would otherwise round to ten bits, and the GPU's confidences would drift from the CPU's.
        at::globalContext().setAllowTF32CuDNN(false);
        // And its gradients would be summed in another order each time, whatever the seed.
        at::globalContext().setDeterministicCuDNN(true);
    }
}

at::Tensor InputLayer::normalised(std::span<const RgbImage> crops) const
{
    std::vector<at::Tensor> images;
    for (const RgbImage& crop : crops) {
        TORCH_CHECK(crop.size.width == m_side && crop.size.height == m_side, "a crop has the wrong size");
        images.push_back(borrow(crop.pixels, {m_side, m_side, 3}));
    }
    // Interleaved pixels are channels-last already, so the permutation moves no data.
    const at::Tensor bytes = at::stack(images).to(m_mean.device());
    return bytes.to(at::kFloat).div_(255).sub_(m_mean).div_(m_deviation).permute({0, 3, 1, 2});
}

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

#include "core/network/detail/resnet.h"

#include "core/network/folded_weights.h"

#include <ATen/Context.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/cudnn_convolution_add_relu.h>
#include <ATen/ops/cudnn_convolution_relu.h>
#include <ATen/ops/max_pool2d.h>

namespace apn {

at::Tensor ResNet::Convolution::linear(const at::Tensor& input) const
{
    return at::conv2d(input, weight, bias, stride, padding);
}

at::Tensor ResNet::Convolution::rectified(const at::Tensor& input, const at::Tensor& shortcut) const
{
    if (input.is_cuda() && at::Context::hasCuDNN()) {
        return shortcut.defined()
                   ? at::cudnn_convolution_add_relu(input, weight, shortcut, 1, bias, stride, padding, {1, 1},
                                                    1)
                   : at::cudnn_convolution_relu(input, weight, bias, stride, padding, {1, 1}, 1);
    }
    return (shortcut.defined() ? linear(input).add_(shortcut) : linear(input)).relu_();
}

ResNet::ResNet(const Weights& weights, const Preprocessing& preprocessing, const Device& device,
               at::ScalarType type)
    : TensorBackbone(preprocessing, device, type)
{
    const auto make = [&](const ConvolutionLayout& layout) {
        const Affine folded = foldedConvolution(weights, layout);
        const std::int64_t padding = folded.weight.shape[1] / 2;
        return Convolution{.weight = load(folded.weight).permute({0, 3, 1, 2}),
                           .bias = load(folded.bias),
                           .stride = {layout.stride, layout.stride},
                           .padding = {padding, padding}};
    };
    const ResNetLayout layout = layoutOf(weights);
    m_stem = make(layout.stem);
    for (const BlockLayout& plan : layout.blocks) {
        Block& block = m_blocks.emplace_back();
        std::ranges::transform(plan.path, std::back_inserter(block.path), make);
        if (const std::optional<ConvolutionLayout>& projection = plan.projection) {
            block.projection = make(*projection);
        }
    }
}

at::Tensor ResNet::forward(const at::Tensor& images) const
{
    at::Tensor activations = at::max_pool2d(m_stem.rectified(images), 3, 2, 1);
    for (const Block& block : m_blocks) {
        const at::Tensor shortcut = block.projection ? block.projection->linear(activations) : activations;
        for (const Convolution& step : block.path) {
            activations = step.rectified(activations, &step == &block.path.back() ? shortcut : at::Tensor());
        }
    }
    return activations.permute({0, 2, 3, 1}).contiguous();
}

} // namespace apn

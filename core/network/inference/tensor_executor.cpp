#include "core/network/inference/tensor_executor.h"

#include <ATen/Context.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/cudnn_convolution_add_relu.h>
#include <ATen/ops/cudnn_convolution_relu.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/scaled_dot_product_attention.h>

namespace apn {

TensorExecutor::TensorExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing,
                               const Device& device, at::ScalarType type)
    : m_input(preprocessing, device)
    , m_options(at::TensorOptions(torchDevice(device)).dtype(type))
{
    const auto load = [this](const Array& array) {
        const at::Tensor copy =
            array.values.empty() ? at::Tensor() : borrow(array).to(m_options, false, true);
        return array.shape.size() == 4 ? copy.permute({0, 3, 1, 2}) : copy;
    };
    for (Layer layer : graph.layers) {
        const Affine affine = layer.weights ? std::exchange(layer.weights, {})() : Affine();
        m_steps.push_back({.layer = std::move(layer),
                           .weight = load(affine.weight),
                           .bias = load(affine.bias),
                           .firstTokens = load(affine.firstTokens)});
    }
}

at::Tensor TensorExecutor::Step::apply(const at::Tensor& input, const at::Tensor& residual) const
{
    const std::array stride{layer.stride, layer.stride};
    const std::array padding{layer.padding, layer.padding};
    at::Tensor output;
    switch (layer.kind) {
    case Layer::Kind::Convolution:
        if (layer.activation == Activation::Relu && input.is_cuda() && at::Context::hasCuDNN()) {
            return residual.defined()
                       ? at::cudnn_convolution_add_relu(input, weight, residual, 1, bias, stride, padding,
                                                        {1, 1}, 1)
                       : at::cudnn_convolution_relu(input, weight, bias, stride, padding, {1, 1}, 1);
        }
        output = at::conv2d(input, weight, bias, stride, padding);
        break;
    case Layer::Kind::Linear:
        output = at::linear(input, weight, bias);
        break;
    case Layer::Kind::MaxPool:
        return at::max_pool2d(input, 3, 2, 1);
    case Layer::Kind::Tokens: {
        const at::Tensor cells = at::conv2d(input, weight, bias, stride, padding).flatten(2).transpose(1, 2);
        output = firstTokens.repeat({input.size(0), 1, 1});
        output.slice(1, -cells.size(1)).add_(cells);
        break;
    }
    case Layer::Kind::Norm:
        return at::layer_norm(input, weight.sizes(), weight, bias, layer.normEpsilon);
    case Layer::Kind::Attention: {
        // 3 x images x heads x tokens x head width
        const at::Tensor parts = input.unflatten(2, {3, -1, Layer::headWidth}).permute({2, 0, 3, 1, 4});
        return at::scaled_dot_product_attention(parts[0], parts[1], parts[2], {}, 0, false, 1)
            .transpose(1, 2)
            .flatten(2);
    }
    }
    if (residual.defined()) {
        output.add_(residual);
    }
    if (layer.activation == Activation::Gelu) {
        at::gelu_(output);
    }
    return layer.activation == Activation::Relu ? output.relu_() : output;
}

FeatureTensors TensorExecutor::featuresOf(const at::Tensor& bytes) const
{
    std::map<Slot, at::Tensor> slots{{Slot::Input, m_input.normalised(bytes).to(m_options)}};
    std::int64_t side = bytes.size(1);
    for (const Step& step : m_steps) {
        at::Tensor& output = slots[step.layer.output];
        output = step.apply(slots.at(step.layer.input), step.layer.addToOutput ? output : at::Tensor());
        side /= step.layer.kind == Layer::Kind::Tokens ? step.layer.stride : 1;
    }
    const at::Tensor& last = slots.at(m_steps.back().layer.output);
    if (last.dim() == 4) {
        return {.cells = last.permute({0, 2, 3, 1}).contiguous().to(at::kFloat)};
    }
    return {.cells = last.slice(1, -side * side).unflatten(1, {side, side}).contiguous().to(at::kFloat),
            .classToken = last.select(1, 0).to(at::kFloat)};
}

} // namespace apn

#include "core/network/inference/tensor_executor.h"

#include "core/network/inference/split_product.h"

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
                               const Device& device)
    : m_input(preprocessing, device)
    , m_device(torchDevice(device))
{
    const auto load = [this](const Array& array) {
        const at::Tensor copy =
            array.values.empty() ? at::Tensor() : borrow(array).to(m_device, at::kFloat, false, true);
        return array.shape.size() == 4 ? copy.permute({0, 3, 1, 2}) : copy;
    };
    for (Layer layer : graph.layers) {
        const Affine affine = layer.weights ? std::exchange(layer.weights, {})() : Affine();
        m_steps.push_back({.layer = std::move(layer),
                           .weight = load(affine.weight),
                           .bias = load(affine.bias),
                           .firstTokens = load(affine.firstTokens)});
    }
    if (m_device.is_cuda()) {
        makeQuickSteps();
    }
}

void TensorExecutor::makeQuickSteps()
{
    for (Step step : m_steps) {
        m_splitSteps.push_back(step);
        if (step.layer.kind == Layer::Kind::Linear) {
            m_splitSteps.back().splitWeights = splitWeights(step.weight, step.bias);
        }
        // Norms and the sum of a transformer's tokens stay in single precision.
        if (step.layer.kind == Layer::Kind::Convolution || step.layer.kind == Layer::Kind::Linear) {
            step.weight = step.weight.to(at::kHalf);
            step.bias = step.bias.to(at::kHalf);
        } else if (step.layer.kind == Layer::Kind::Attention &&
                   m_halfSteps.back().layer.kind == Layer::Kind::Linear) {
            // The keys' bias cancels in the softmax, and DINOv2's is so large that it would use up their
            // digits.
            m_halfSteps.back().bias.chunk(3)[1].zero_();
        }
        m_halfSteps.push_back(std::move(step));
    }
}

at::Tensor TensorExecutor::Step::apply(const at::Tensor& given, const at::Tensor& residual) const
{
    const at::Tensor input = weight.defined() ? given.to(weight.scalar_type()) : given;
    const std::array stride{layer.stride, layer.stride};
    const std::array padding{layer.padding, layer.padding};
    at::Tensor output;
    switch (layer.kind) {
    case Layer::Kind::Convolution:
        if (layer.activation == Activation::Relu && input.is_cuda() && at::Context::hasCuDNN()) {
            return residual.defined()
                       ? at::cudnn_convolution_add_relu(input, weight, residual.to(weight.scalar_type()), 1,
                                                        bias, stride, padding, {1, 1}, 1)
                       : at::cudnn_convolution_relu(input, weight, bias, stride, padding, {1, 1}, 1);
        }
        output = at::conv2d(input, weight, bias, stride, padding);
        break;
    case Layer::Kind::Linear:
        output = splitWeights.defined() ? splitLinear(input, splitWeights) : at::linear(input, weight, bias);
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
        output = residual.add_(output);
    }
    if (layer.activation == Activation::Gelu) {
        at::gelu_(output);
    }
    return layer.activation == Activation::Relu ? output.relu_() : output;
}

FeatureTensors TensorExecutor::featuresOf(const at::Tensor& bytes, double singleShare) const
{
    std::map<Slot, at::Tensor> slots{{Slot::Input, m_input.normalised(bytes)}};
    std::int64_t side = bytes.size(1);
    // Rounding the pixels does more harm than any other rounding, so the first layer never does.
    const double singleLayers = std::max(singleShare * static_cast<double>(m_steps.size()), 1.0);
    const std::vector<Step>& first = singleShare < 1 ? m_splitSteps : m_steps;
    for (std::size_t index = 0; index < m_steps.size(); ++index) {
        const Step& step = (static_cast<double>(index) < singleLayers ? first : m_halfSteps).at(index);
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

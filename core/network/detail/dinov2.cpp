#include "core/network/detail/dinov2.h"

#include "core/network/folded_weights.h"

#include <ATen/ops/conv2d.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/scaled_dot_product_attention.h>

namespace apn {
namespace {

/// From images x tokens x (3 · width) to images x tokens x width. The queries are scaled already.
at::Tensor attend(const at::Tensor& queryKeyValue)
{
    // 3 x images x heads x tokens x head width
    const at::Tensor parts =
        queryKeyValue.unflatten(2, {3, -1, Dinov2Layout::headWidth}).permute({2, 0, 3, 1, 4});
    return at::scaled_dot_product_attention(parts[0], parts[1], parts[2], {}, 0, false, 1)
        .transpose(1, 2)
        .flatten(2);
}

} // namespace

at::Tensor Dinov2::Step::linear(const at::Tensor& tokens) const
{
    return at::linear(tokens, weight, bias);
}

at::Tensor Dinov2::Step::normalised(const at::Tensor& tokens) const
{
    return at::layer_norm(tokens, weight.sizes(), weight, bias, Dinov2Layout::normEpsilon);
}

Dinov2::Dinov2(const Weights& weights, const Preprocessing& preprocessing, const Device& device,
               at::ScalarType type)
    : TensorBackbone(preprocessing, device, type)
    , m_layout(dinov2LayoutOf(weights, preprocessing.cropSide))
{
    const auto step = [this](const Affine& affine) {
        return Step{.weight = load(affine.weight), .bias = load(affine.bias)};
    };
    const Dinov2Ends ends = foldedEnds(weights, m_layout);
    m_projection = step(ends.projection);
    m_firstTokens = load(ends.firstTokens);
    for (const std::string& prefix : m_layout.layers) {
        const Dinov2Layer layer = foldedLayer(weights, prefix);
        m_layers.push_back({.attentionNorm = step(layer.attentionNorm),
                            .queryKeyValue = step(layer.queryKeyValue),
                            .attentionOutput = step(layer.attentionOutput),
                            .mlpNorm = step(layer.mlpNorm),
                            .mlpInput = step(layer.mlpInput),
                            .mlpOutput = step(layer.mlpOutput)});
    }
    m_finalNorm = step(ends.finalNorm);
}

at::Tensor Dinov2::forward(const at::Tensor& images) const
{
    const at::Tensor patches =
        at::conv2d(images, m_projection.weight.permute({0, 3, 1, 2}), m_projection.bias, m_layout.patchSide);
    const at::Tensor tokens = m_firstTokens.repeat({images.size(0), 1, 1});
    tokens.slice(1, 1).add_(patches.flatten(2).transpose(1, 2));
    for (const Layer& layer : m_layers) {
        tokens.add_(layer.attentionOutput.linear(
            attend(layer.queryKeyValue.linear(layer.attentionNorm.normalised(tokens)))));
        at::Tensor hidden = layer.mlpInput.linear(layer.mlpNorm.normalised(tokens));
        tokens.add_(layer.mlpOutput.linear(at::gelu_(hidden)));
    }
    return m_finalNorm.normalised(tokens.slice(1, 1)).unflatten(1, {m_layout.gridSide, m_layout.gridSide});
}

} // namespace apn

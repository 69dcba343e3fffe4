#include "core/network/detail/dinov2.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/upsample_bicubic2d.h>

namespace apn {
namespace {

constexpr double layerNormEpsilon = 1e-6;

/// From images x width x rows x columns to images x cells x width.
at::Tensor asTokens(const at::Tensor& grids)
{
    return grids.flatten(2).transpose(1, 2);
}

/// The stored cells' embeddings on the crop's grid, as transformers resizes them: bicubic, without aligned
/// corners or antialiasing.
at::Tensor resizedPositions(const at::Tensor& cells, const Dinov2Layout& layout)
{
    const at::Tensor grid =
        cells.transpose(1, 2).unflatten(2, {layout.storedGridSide, layout.storedGridSide});
    return asTokens(at::upsample_bicubic2d(grid, {layout.gridSide, layout.gridSide}, false)).contiguous();
}

/// From images x tokens x (3 · width) to images x tokens x width.
at::Tensor attend(const at::Tensor& queryKeyValue)
{
    // 3 x images x heads x tokens x head width
    const at::Tensor parts =
        queryKeyValue.unflatten(2, {3, -1, Dinov2Layout::headWidth}).permute({2, 0, 3, 1, 4});
    return at::scaled_dot_product_attention(parts[0], parts[1], parts[2]).transpose(1, 2).flatten(2);
}

} // namespace

at::Tensor Dinov2::Affine::linear(const at::Tensor& tokens) const
{
    return at::linear(tokens, weight, bias);
}

at::Tensor Dinov2::Affine::normalised(const at::Tensor& tokens) const
{
    return at::layer_norm(tokens, weight.sizes(), weight, bias, layerNormEpsilon);
}

Dinov2::Dinov2(const Weights& weights, const Preprocessing& preprocessing, const Device& device)
    : m_layout(dinov2LayoutOf(weights, preprocessing.cropSide))
    , m_input(preprocessing, device)
{
    const auto load = [&](const std::string& name) {
        return borrow(weights.at(name)).clone().to(torchDevice(device));
    };
    const auto affine = [&](const std::string& name) {
        return Affine{.weight = load(name + ".weight"), .bias = load(name + ".bias")};
    };
    const auto scaled = [&](const std::string& name, const std::string& scaleName) {
        const Affine plain = affine(name);
        const at::Tensor scale = load(scaleName + ".lambda1");
        return Affine{.weight = plain.weight.mul_(scale.unsqueeze(1)), .bias = plain.bias.mul_(scale)};
    };
    const auto joined = [&](const std::string& prefix, const char* part) {
        return at::cat(
            {load(prefix + "query" + part), load(prefix + "key" + part), load(prefix + "value" + part)});
    };

    m_projection = affine("embeddings.patch_embeddings.projection");
    const at::Tensor positions = load("embeddings.position_embeddings");
    m_classToken = load("embeddings.cls_token").add_(positions.slice(1, 0, 1));
    m_positions = resizedPositions(positions.slice(1, 1), m_layout);
    for (const std::string& prefix : m_layout.layers) {
        const std::string attention = prefix + "attention.attention.";
        m_layers.push_back(
            {.attentionNorm = affine(prefix + "norm1"),
             .queryKeyValue = {.weight = joined(attention, ".weight"), .bias = joined(attention, ".bias")},
             .attentionOutput = scaled(prefix + "attention.output.dense", prefix + "layer_scale1"),
             .mlpNorm = affine(prefix + "norm2"),
             .mlpInput = affine(prefix + "mlp.fc1"),
             .mlpOutput = scaled(prefix + "mlp.fc2", prefix + "layer_scale2")});
    }
    m_finalNorm = affine("layernorm");
}

at::Tensor Dinov2::features(std::span<const RgbImage> crops)
{
    const at::Tensor patches =
        at::conv2d(m_input.normalised(crops), m_projection.weight, m_projection.bias, m_layout.patchSide);
    const at::Tensor tokens =
        at::cat({m_classToken.expand({patches.size(0), -1, -1}), asTokens(patches).add(m_positions)}, 1);
    for (const Layer& layer : m_layers) {
        tokens.add_(layer.attentionOutput.linear(
            attend(layer.queryKeyValue.linear(layer.attentionNorm.normalised(tokens)))));
        at::Tensor hidden = layer.mlpInput.linear(layer.mlpNorm.normalised(tokens));
        tokens.add_(layer.mlpOutput.linear(at::gelu_(hidden)));
    }
    return m_finalNorm.normalised(tokens.slice(1, 1)).unflatten(1, {m_layout.gridSide, m_layout.gridSide});
}

} // namespace apn

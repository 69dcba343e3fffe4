#include "core/network/folded_weights.h"

#include "core/network/detail/tensors.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/upsample_bicubic2d.h>

namespace apn {
namespace {

Affine affineOf(const Weights& weights, const std::string& name)
{
    return {.weight = weights.at(name + ".weight"), .bias = weights.at(name + ".bias")};
}

/// Multiplies each of the layer's outputs.
Affine scaled(Affine layer, const at::Tensor& scale)
{
    borrow(layer.weight).mul_(scale.view({-1, 1}));
    borrow(layer.bias).mul_(scale);
    return layer;
}

} // namespace

Affine foldedConvolution(const Weights& weights, const ConvolutionLayout& layout)
{
    const auto statistic = [&](const char* part) { return borrow(weights.at(layout.norm + part)); };
    const at::Tensor scale = statistic(".weight").div(statistic(".running_var").add(batchNormEpsilon).sqrt());
    return {
        .weight = toArray(
            borrow(weights.at(layout.name + ".weight")).mul(scale.view({-1, 1, 1, 1})).permute({0, 2, 3, 1})),
        .bias = toArray(statistic(".bias").sub(statistic(".running_mean").mul(scale)))};
}

Dinov2Layer foldedLayer(const Weights& weights, const std::string& prefix)
{
    const auto joined = [&](const char* part) {
        const auto of = [&](const char* role) {
            return borrow(weights.at(prefix + "attention.attention." + role + part));
        };
        return toArray(
            at::cat({of("query").div(std::sqrt(Dinov2Layout::headWidth)), of("key"), of("value")}));
    };
    return {.attentionNorm = affineOf(weights, prefix + "norm1"),
            .queryKeyValue = {.weight = joined(".weight"), .bias = joined(".bias")},
            .attentionOutput = scaled(affineOf(weights, prefix + "attention.output.dense"),
                                      borrow(weights.at(prefix + "layer_scale1.lambda1"))),
            .mlpNorm = affineOf(weights, prefix + "norm2"),
            .mlpInput = affineOf(weights, prefix + "mlp.fc1"),
            .mlpOutput = scaled(affineOf(weights, prefix + "mlp.fc2"),
                                borrow(weights.at(prefix + "layer_scale2.lambda1")))};
}

Dinov2Ends foldedEnds(const Weights& weights, const Dinov2Layout& layout)
{
    const at::Tensor positions = borrow(weights.at("embeddings.position_embeddings"));
    const at::Tensor stored =
        positions.slice(1, 1).transpose(1, 2).unflatten(2, {layout.storedGridSide, layout.storedGridSide});
    // As transformers resizes them: bicubic, without aligned corners or antialiasing.
    const at::Tensor resized = at::upsample_bicubic2d(stored, {layout.gridSide, layout.gridSide}, false);
    const at::Tensor classToken = borrow(weights.at("embeddings.cls_token")).add(positions.slice(1, 0, 1));
    Affine projection = affineOf(weights, "embeddings.patch_embeddings.projection");
    projection.weight = toArray(borrow(projection.weight).permute({0, 2, 3, 1}));
    return {.projection = std::move(projection),
            .firstTokens = toArray(at::cat({classToken, resized.flatten(2).transpose(1, 2)}, 1)[0]),
            .finalNorm = affineOf(weights, "layernorm")};
}

} // namespace apn

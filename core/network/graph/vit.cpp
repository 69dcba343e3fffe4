// A vision transformer under the names that Hugging Face gives DINOv2, without registers and SwiGLU. Its
// features are the patch tokens after the final layer norm.

#include "core/network/graph/backbone_graph.h"
#include "core/network/graph/tensor_survey.h"
#include "core/network/graph/tensors.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/upsample_bicubic2d.h>

#include <cmath>

namespace apn {
namespace {

constexpr const char* projection = "embeddings.patch_embeddings.projection";
constexpr const char* positions = "embeddings.position_embeddings";

/// A linear layer or a layer norm.
void takeWithBias(TensorSurvey& survey, const std::string& name, const std::vector<std::int64_t>& shape)
{
    survey.take(name + ".weight", shape);
    survey.take(name + ".bias", {shape.front()});
}

void takeLayer(TensorSurvey& survey, const std::string& prefix, std::int64_t width)
{
    for (const char* name : {"norm1", "norm2"}) {
        takeWithBias(survey, prefix + name, {width});
    }
    for (const char* name : {"attention.query", "attention.key", "attention.value", "output.dense"}) {
        takeWithBias(survey, prefix + "attention." + name, {width, width});
    }
    for (const char* name : {"layer_scale1.lambda1", "layer_scale2.lambda1"}) {
        survey.take(prefix + name, {width});
    }
    // The bias decides only where the second layer agrees with it, so that the error names the wrong tensor.
    const std::int64_t biases = survey.lengthOf(prefix + "mlp.fc1.bias");
    const std::int64_t hidden = biases == survey.lengthOf(prefix + "mlp.fc2.weight", 1)
                                    ? biases
                                    : survey.lengthOf(prefix + "mlp.fc1.weight");
    takeWithBias(survey, prefix + "mlp.fc1", {hidden, width});
    takeWithBias(survey, prefix + "mlp.fc2", {width, hidden});
}

std::int64_t gridSideOf(int cropSide, std::int64_t patchSide)
{
    // Attention takes the fourth power of it in time. This admits the largest crop with patches of 14.
    constexpr std::int64_t maxGridSide = 150;
    const std::string crop = "the crop's side of " + std::to_string(cropSide);
    const std::string patch = "the backbone's patch side of " + std::to_string(patchSide);
    if (cropSide % patchSide != 0) {
        throw Error({}, crop + " is not a multiple of " + patch);
    }
    if (cropSide / patchSide > maxGridSide) {
        throw Error({}, crop + " is more than " + std::to_string(maxGridSide) + " times " + patch);
    }
    return cropSide / patchSide;
}

std::string sizeName(std::int64_t width, std::size_t depth, std::int64_t patchSide)
{
    const std::map<std::pair<std::int64_t, std::size_t>, std::string> published{
        {{192, 12}, "-Ti"}, {{384, 12}, "-S"}, {{768, 12}, "-B"}, {{1024, 24}, "-L"}};
    const auto size = published.find({width, depth});
    return "ViT" + (size != published.end() ? size->second : "") + "/" + std::to_string(patchSide);
}

/// With each output multiplied by the tensor `scale`, if one is named.
std::function<Affine()> affineOf(const Weights& weights, const std::string& name,
                                 const std::string& scale = {})
{
    return [&weights, name, scale] {
        Affine layer{.weight = weights.at(name + ".weight"), .bias = weights.at(name + ".bias")};
        if (!scale.empty()) {
            borrow(layer.weight).mul_(borrow(weights.at(scale)).view({-1, 1}));
            borrow(layer.bias).mul_(borrow(weights.at(scale)));
        }
        return layer;
    };
}

/// Widens each attention head along this axis to what the executors take. The zeros change no product.
at::Tensor widened(const at::Tensor& values, std::int64_t axis, std::int64_t headWidth)
{
    const at::Tensor heads = values.movedim(axis, -1).unflatten(-1, {-1, headWidth});
    return at::constant_pad_nd(heads, {0, Layer::headWidth - headWidth}).flatten(-2).movedim(-1, axis);
}

Affine queryKeyValue(const Weights& weights, const std::string& prefix, std::int64_t headWidth)
{
    const auto joined = [&](const char* part) {
        const auto of = [&](const char* role) {
            return borrow(weights.at(prefix + "attention.attention." + role + part));
        };
        return toArray(
            widened(at::cat({of("query").div(std::sqrt(headWidth)), of("key"), of("value")}), 0, headWidth));
    };
    return {.weight = joined(".weight"), .bias = joined(".bias")};
}

/// The patches' projection, with the class token and the positions as the first tokens.
Affine embeddings(const Weights& weights, std::int64_t storedSide, std::int64_t side)
{
    const at::Tensor all = borrow(weights.at(positions));
    const at::Tensor stored = all.slice(1, 1).transpose(1, 2).unflatten(2, {storedSide, storedSide});
    // As transformers resizes them: bicubic, without aligned corners or antialiasing.
    const at::Tensor resized = at::upsample_bicubic2d(stored, {side, side}, false);
    const at::Tensor classToken = borrow(weights.at("embeddings.cls_token")).add(all.slice(1, 0, 1));
    Affine layer = affineOf(weights, projection)();
    layer.weight = toArray(borrow(layer.weight).permute({0, 2, 3, 1}));
    layer.firstTokens = toArray(at::cat({classToken, resized.flatten(2).transpose(1, 2)}, 1)[0]);
    return layer;
}

std::vector<Layer> encoderLayer(const Weights& weights, const std::string& prefix, std::int64_t headWidth)
{
    using enum Layer::Kind;
    constexpr Slot tokens = Slot::Trunk;
    constexpr Slot narrow = Slot::Branch;
    constexpr Slot wide = Slot::OtherBranch;
    return {{.kind = Norm, .input = tokens, .output = narrow, .weights = affineOf(weights, prefix + "norm1")},
            {.kind = Linear,
             .input = narrow,
             .output = wide,
             .weights = [&weights, prefix, headWidth] { return queryKeyValue(weights, prefix, headWidth); }},
            {.kind = Attention, .input = wide, .output = narrow},
            {.kind = Linear,
             .input = narrow,
             .output = tokens,
             .weights =
                 [headWidth, narrowHeads = affineOf(weights, prefix + "attention.output.dense",
                                                    prefix + "layer_scale1.lambda1")] {
                     Affine layer = narrowHeads();
                     layer.weight = toArray(widened(borrow(layer.weight), 1, headWidth));
                     return layer;
                 },
             .addToOutput = true},
            {.kind = Norm, .input = tokens, .output = narrow, .weights = affineOf(weights, prefix + "norm2")},
            {.kind = Linear,
             .input = narrow,
             .output = wide,
             .weights = affineOf(weights, prefix + "mlp.fc1"),
             .activation = Activation::Gelu},
            {.kind = Linear,
             .input = wide,
             .output = tokens,
             .weights = affineOf(weights, prefix + "mlp.fc2", prefix + "layer_scale2.lambda1"),
             .addToOutput = true}};
}

/// The width of an attention head, and the layer norms' epsilon.
std::pair<std::int64_t, float> settingsOf(const Weights& weights, TensorSurvey& survey,
                                          const std::string& kernel)
{
    std::vector<float> settings{Layer::headWidth, Layer().normEpsilon};
    if (weights.contains(vitSettings)) {
        survey.take(vitSettings, {2});
        settings = weights.at(vitSettings).values;
    }
    const std::int64_t width = survey.lengthOf(kernel);
    constexpr std::int64_t vector = 16; // of the kernels
    const bool headsFit = settings[0] >= 1 && settings[0] <= Layer::headWidth;
    if (!headsFit || (weights.contains(vitSettings) && width % vector != 0)) {
        throw Error({}, "the attention heads are wider than 64, or the features are not a multiple of 16");
    }
    const auto headWidth = static_cast<std::int64_t>(settings[0]);
    if (width % headWidth != 0) {
        throw tensorError(kernel, "gives " + std::to_string(width) +
                                      " features, which do not divide into heads of " +
                                      std::to_string(headWidth));
    }
    return {headWidth, settings[1]};
}

} // namespace

std::optional<BackboneGraph> vitGraph(const Weights& weights, int cropSide)
{
    const bool isDinov2 = !weights.contains(vitSettings);
    TensorSurvey survey(weights, isDinov2 ? "DINOv2" : "vision transformer");
    if (!survey.hasAny("embeddings.") && !survey.hasAny("encoder.layer.")) {
        return std::nullopt;
    }
    // SwiGLU's tensors come in place of fc1 and fc2, and naming them says more than that those are missing.
    survey.refuseLeftovers([](const std::string& name) {
        return name.find(".mlp.") == std::string::npos || name.find(".mlp.fc") != std::string::npos;
    });

    const std::string kernel = std::string(projection) + ".weight";
    const std::int64_t width = survey.agreedLength(kernel, "layernorm.weight", "layernorm.bias");
    const std::int64_t patchSide = survey.lengthOf(kernel, 2);
    takeWithBias(survey, projection, {width, 3, patchSide, patchSide});
    const auto [headWidth, epsilon] = settingsOf(weights, survey, kernel);
    survey.take("embeddings.cls_token", {1, 1, width});
    const std::int64_t tokens = survey.lengthOf(positions, 1);
    survey.take(positions, {1, tokens, width});
    const std::int64_t storedSide = std::llround(std::sqrt(tokens - 1));
    if (storedSide == 0 || storedSide * storedSide != tokens - 1) {
        throw tensorError(positions, "has " + std::to_string(tokens) +
                                         " positions, which is not a square grid and one more");
    }

    const std::vector<std::string> prefixes = survey.partsOf("encoder.layer");
    std::vector<Layer> layers{{.kind = Layer::Kind::Tokens, .stride = patchSide}};
    for (const std::string& prefix : prefixes) {
        takeLayer(survey, prefix, width);
        std::ranges::move(encoderLayer(weights, prefix, headWidth), std::back_inserter(layers));
    }
    takeWithBias(survey, "layernorm", {width});
    layers.push_back({.kind = Layer::Kind::Norm,
                      .input = Slot::Trunk,
                      .output = Slot::Branch,
                      .weights = affineOf(weights, "layernorm")});
    for (Layer& layer : layers) {
        layer.normEpsilon = epsilon;
    }
    // Only pretraining uses the mask token.
    survey.refuseLeftovers([](const std::string& name) { return name == "embeddings.mask_token"; });
    layers.front().weights =
        std::bind_front(embeddings, std::cref(weights), storedSide, gridSideOf(cropSide, patchSide));
    return BackboneGraph{.architecture =
                             (isDinov2 ? "DINOv2 " : "") + sizeName(width, prefixes.size(), patchSide),
                         .featureWidth = width,
                         .layers = std::move(layers)};
}

} // namespace apn

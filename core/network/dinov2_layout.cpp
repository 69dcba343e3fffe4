#include "core/network/dinov2_layout.h"

#include "core/network/tensor_survey.h"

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

} // namespace

std::string Dinov2Layout::architecture() const
{
    const std::map<std::pair<std::int64_t, std::size_t>, std::string> published{
        {{384, 12}, "-S"}, {{768, 12}, "-B"}, {{1024, 24}, "-L"}};
    const auto size = published.find({width, layers.size()});
    return "DINOv2 ViT" + (size != published.end() ? size->second : "") + "/" + std::to_string(patchSide);
}

bool hasDinov2Names(const Weights& weights)
{
    const TensorSurvey survey(weights, "DINOv2");
    return survey.hasAny("embeddings.") || survey.hasAny("encoder.layer.");
}

Dinov2Layout dinov2LayoutOf(const Weights& weights, int cropSide)
{
    TensorSurvey survey(weights, "DINOv2");
    // SwiGLU's tensors come in place of fc1 and fc2, and naming them says more than that those are missing.
    survey.refuseLeftovers([](const std::string& name) {
        return name.find(".mlp.") == std::string::npos || name.find(".mlp.fc") != std::string::npos;
    });

    const std::string kernel = std::string(projection) + ".weight";
    const std::int64_t width = survey.agreedLength(kernel, "layernorm.weight", "layernorm.bias");
    const std::int64_t patchSide = survey.lengthOf(kernel, 2);
    takeWithBias(survey, projection, {width, 3, patchSide, patchSide});
    if (width % Dinov2Layout::headWidth != 0) {
        throw tensorError(kernel, "gives " + std::to_string(width) +
                                      " features, which do not divide into heads of " +
                                      std::to_string(Dinov2Layout::headWidth));
    }
    survey.take("embeddings.cls_token", {1, 1, width});
    const std::int64_t tokens = survey.lengthOf(positions, 1);
    survey.take(positions, {1, tokens, width});
    const std::int64_t storedSide = std::llround(std::sqrt(tokens - 1));
    if (storedSide == 0 || storedSide * storedSide != tokens - 1) {
        throw tensorError(positions, "has " + std::to_string(tokens) +
                                         " positions, which is not a square grid and one more");
    }

    const std::vector<std::string> layers = survey.partsOf("encoder.layer");
    for (const std::string& prefix : layers) {
        takeLayer(survey, prefix, width);
    }
    takeWithBias(survey, "layernorm", {width});
    // Only pretraining uses the mask token.
    survey.refuseLeftovers([](const std::string& name) { return name == "embeddings.mask_token"; });
    return {.width = width,
            .patchSide = patchSide,
            .storedGridSide = storedSide,
            .gridSide = gridSideOf(cropSide, patchSide),
            .layers = layers};
}

} // namespace apn

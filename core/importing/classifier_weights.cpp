#include "core/importing/classifier_weights.h"

#include "core/base/error.h"
#include "core/model_files/tensor_names.h"
#include "core/network/graph/backbone_graph.h"

#include <QRegularExpression>

#include <cmath>
#include <format>

namespace apn {
namespace {

constexpr const char* onnxAdvice = "Export the classifier to ONNX, and import that file.";

/// Gives a vision transformer what DINOv2 has: queries, keys and values apart, with biases, and a scale after
/// each half of a layer.
void completeLayers(Weights& backbone, std::int64_t width)
{
    for (std::size_t layer = 0;; ++layer) {
        const std::string prefix = std::format("encoder.layer.{}.", layer);
        if (!backbone.contains(prefix + "norm1.weight")) {
            return;
        }
        for (std::int64_t part = 0; const char* role : {"query", "key", "value"}) {
            for (const std::string kind : {"weight", "bias"}) {
                const std::vector<std::int64_t> shape =
                    kind == "bias" ? std::vector{width} : std::vector{width, width};
                const std::int64_t size = kind == "bias" ? width : width * width;
                const std::string name = std::format("{}attention.attention.{}.{}", prefix, role, kind);
                if (const auto joined = backbone.find(std::format("{}qkv.{}", prefix, kind));
                    joined != backbone.end() && std::ssize(joined->second.values) == 3 * size) {
                    const auto first = joined->second.values.begin() + (part * size);
                    backbone[name] = {.shape = shape, .values = {first, first + size}};
                } else if (kind == "bias") {
                    backbone.try_emplace(name, shape, std::vector<float>(size));
                }
            }
            ++part;
        }
        backbone.erase(prefix + "qkv.weight");
        backbone.erase(prefix + "qkv.bias");
        for (const char* scale : {"layer_scale1.lambda1", "layer_scale2.lambda1"}) {
            backbone.try_emplace(prefix + scale, std::vector{width}, std::vector<float>(width, 1));
        }
    }
}

/// Returns the side of the input that its positions are for.
std::optional<int> completeTransformer(Weights& backbone, const Naming& naming, const NetworkConfig& config)
{
    if (!backbone.contains(positionsName) || !backbone.contains(patchKernelName) ||
        backbone.at(positionsName).shape.size() != 3 || backbone.at(patchKernelName).shape.size() != 4) {
        return std::nullopt;
    }
    Array& stored = backbone.at(positionsName);
    const std::int64_t width = stored.shape[2];
    const auto side = static_cast<std::int64_t>(std::sqrt(stored.shape[1]));
    if (side * side == stored.shape[1]) { // the class token has no position of its own
        stored.values.insert(stored.values.begin(), width, 0);
        ++stored.shape[1];
    }
    completeLayers(backbone, width);
    const float headWidth = config.attentionHeads
                                ? static_cast<float>(width) / static_cast<float>(*config.attentionHeads)
                                : Layer::headWidth;
    backbone[vitSettings] = {.shape = {2},
                             .values = {headWidth, config.normEpsilon.value_or(naming.normEpsilon)}};
    // DINOv2 was pretrained on larger images than it is fine-tuned on.
    return backbone.contains("embeddings.mask_token")
               ? std::nullopt
               : std::optional(static_cast<int>(side * backbone.at(patchKernelName).shape[2]));
}

/// `rest` is all but the backbone.
LinearHead headOf(Weights rest, std::int64_t width, bool isTransformer, bool joinsBoth)
{
    static const QRegularExpression aside(R"((^|\.)(\w*(loss|criterion|metric|accuracy)\w*|pooler)\.)",
                                          QRegularExpression::CaseInsensitiveOption);
    std::erase_if(rest,
                  [](const auto& entry) { return QString::fromStdString(entry.first).contains(aside); });
    if (rest.empty()) {
        throw Error({}, "the network has no head that gives classes",
                    "Give it to apnscope train as the --backbone.");
    }
    const auto isLayer = [](const auto& entry) {
        return entry.first.ends_with("weight") && entry.second.shape.size() == 2;
    };
    const auto layer = std::ranges::find_if(rest, isLayer);
    const std::string biasName =
        layer == rest.end() ? "" : layer->first.substr(0, layer->first.rfind("weight")) + "bias";
    for (const auto& [name, array] : rest) {
        if (layer == rest.end() || (name != layer->first && name != biasName)) {
            throw Error({},
                        "the tensor " + name +
                            " belongs neither to the backbone nor to a head of one linear layer",
                        onnxAdvice);
        }
    }
    const Array& weight = layer->second;
    const std::int64_t classes = weight.shape[0];
    joinsBoth = joinsBoth && weight.shape[1] == 2 * width;
    LinearHead head{.bias = rest.contains(biasName) ? rest.at(biasName).values : std::vector<float>(classes)};
    if (classes == 0 || std::ssize(head.bias) != classes || (weight.shape[1] != width && !joinsBoth)) {
        throw Error({},
                    std::format("the head {} does not fit the backbone's {} features", layer->first, width),
                    onnxAdvice);
    }
    const std::size_t added = classes == 1 ? 1 : 0;
    head.bias.insert(head.bias.begin(), added, 0);
    const auto columnsFrom = [&](std::int64_t first) {
        Matrix matrix = Matrix::zeros(head.bias.size(), width);
        for (std::int64_t row = 0; row < classes; ++row) {
            std::copy_n(&weight.values[(row * weight.shape[1]) + first], width, &matrix.at(added + row, 0));
        }
        return matrix;
    };
    (isTransformer ? head.ofClassToken : head.ofCells) = columnsFrom(0);
    if (joinsBoth) {
        head.ofCells = columnsFrom(width);
    }
    return head;
}

ClassifierWeights converted(Weights tensors, const BackbonePlace& place, const NetworkConfig& config)
{
    ClassifierWeights weights{.backbone = takeBackbone(tensors, place)};
    weights.inputSide = completeTransformer(weights.backbone, *place.naming, config);
    std::int64_t width = 0;
    try {
        width = graphOf(weights.backbone, {.cropSide = weights.inputSide.value_or(Preprocessing().cropSide)})
                    .featureWidth;
    } catch (const Error& error) {
        throw Error({}, "this is not a plain ResNet or vision transformer: " + error.cause(), onnxAdvice);
    }
    weights.head = headOf(std::move(tensors), width, weights.backbone.contains(classTokenName),
                          weights.backbone.contains("embeddings.mask_token"));
    return weights;
}

} // namespace

ClassifierWeights fromClassifierNames(Weights tensors, const NetworkConfig& config)
{
    std::erase_if(tensors, [](const auto& entry) { return entry.first.ends_with(".num_batches_tracked"); });
    const std::vector<BackbonePlace> places = backbonesIn(tensors);
    if (places.empty()) {
        throw Error(
            {},
            "these weights are neither of a ResNet nor of a vision transformer, and weights alone do not "
            "say how a network is built",
            onnxAdvice);
    }
    if (!config.oddity.empty()) {
        throw Error({}, "this is not a plain ResNet or vision transformer: " + config.oddity, onnxAdvice);
    }
    return converted(std::move(tensors), places.front(), config);
}

} // namespace apn

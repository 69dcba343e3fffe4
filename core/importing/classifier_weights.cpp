#include "core/importing/classifier_weights.h"

#include "core/base/error.h"
#include "core/network/graph/backbone_graph.h"

#include <QRegularExpression>

#include <cmath>
#include <format>

namespace apn {
namespace {

constexpr const char* onnxAdvice = "Export the classifier to ONNX, and import that file.";
constexpr const char* classToken = "embeddings.cls_token";
constexpr const char* positions = "embeddings.position_embeddings";
constexpr const char* patchKernel = "embeddings.patch_embeddings.projection.weight";

/// How one library names a family's tensors.
struct Naming
{
    std::string anchor; ///< one of its names. What comes before that in a file is the prefix of all
    /// Patterns and their replacements, which are applied in turn. A name that none matches is not the
    /// backbone's.
    std::vector<std::pair<QString, QString>> renames;
    float normEpsilon = 1e-6F;
};

std::vector<Naming> namings()
{
    const auto numbered = [](Naming naming, const QString& from, const QString& to, int first, int count) {
        for (int number = 0; number < count; ++number) {
            naming.renames.emplace_back(from.arg(first + number), to.arg(1 + number));
        }
        return naming;
    };
    const Naming transformersResNet{.anchor = "embedder.embedder.convolution.weight",
                                    .renames = {{R"(^embedder\.embedder\.convolution)", "conv1"},
                                                {R"(^embedder\.embedder\.normalization)", "bn1"},
                                                {R"(\.shortcut\.convolution)", ".downsample.0"},
                                                {R"(\.shortcut\.normalization)", ".downsample.1"}}};
    const std::vector<std::pair<QString, QString>> transformersVit{
        {R"(^(embeddings|layernorm|encoder\.layer)\.)", R"(\1.)"},
        {R"(^layers\.)", "encoder.layer."},
        {R"(\.layernorm_before\.)", ".norm1."},
        {R"(\.layernorm_after\.)", ".norm2."},
        {R"(\.intermediate\.dense\.)", ".mlp.fc1."},
        {R"((\d)\.output\.dense\.)", R"(\1.mlp.fc2.)"},
        {R"(\.q_proj\.)", ".attention.query."},
        {R"(\.k_proj\.)", ".attention.key."},
        {R"(\.v_proj\.)", ".attention.value."},
        {R"(\.o_proj\.)", ".output.dense."}};
    return {{.anchor = "layer1.0.conv1.weight", .renames = {{R"(^(conv1|bn1|layer\d)\.)", R"(\1.)"}}},
            // torchvision's children in an nn.Sequential
            numbered({.anchor = "4.0.conv1.weight", .renames = {{R"(^0\.)", "conv1."}, {R"(^1\.)", "bn1."}}},
                     R"(^%1\.)", "layer%1.", 4, 4),
            numbered(numbered(numbered(transformersResNet, R"(\.layer\.%1\.convolution)", ".conv%1", 0, 3),
                              R"(\.layer\.%1\.normalization)", ".bn%1", 0, 3),
                     R"(^encoder\.stages\.%1\.layers)", "layer%1", 0, 4),
            {.anchor = "patch_embed.proj.weight",
             .renames = {{R"(^patch_embed\.proj\.)", "embeddings.patch_embeddings.projection."},
                         {"^cls_token$", classToken},
                         {"^pos_embed$", positions},
                         {R"(^blocks\.)", "encoder.layer."},
                         {R"(^norm\.)", "layernorm."},
                         {R"(\.attn\.proj\.)", ".attention.output.dense."},
                         {R"(\.attn\.qkv\.)", ".qkv."},
                         {R"(\.ls(\d)\.gamma)", R"(.layer_scale\1.lambda1)"}}},
            {.anchor = "conv_proj.weight",
             .renames = {{R"(^conv_proj\.)", "embeddings.patch_embeddings.projection."},
                         {"^class_token$", classToken},
                         {R"(^encoder\.pos_embedding$)", positions},
                         {R"(^encoder\.layers\.encoder_layer_)", "encoder.layer."},
                         {R"(^encoder\.ln\.)", "layernorm."},
                         {R"(\.ln_(\d)\.)", R"(.norm\1.)"},
                         {R"(\.self_attention\.in_proj_)", ".qkv."},
                         {R"(\.self_attention\.out_proj\.)", ".attention.output.dense."},
                         {R"(\.mlp\.(0|linear_1)\.)", ".mlp.fc1."},
                         {R"(\.mlp\.(3|linear_2)\.)", ".mlp.fc2."}}},
            {.anchor = "embeddings.mask_token", .renames = transformersVit}, // DINOv2
            {.anchor = classToken, .renames = transformersVit, .normEpsilon = 1e-12F}};
}

/// Moves the backbone's tensors out, under our names.
Weights takeBackbone(Weights& tensors, const Naming& naming, const std::string& prefix)
{
    const std::vector<std::pair<QRegularExpression, QString>> renames(naming.renames.begin(),
                                                                      naming.renames.end());
    Weights backbone;
    for (auto next = tensors.lower_bound(prefix); next != tensors.end() && next->first.starts_with(prefix);) {
        const auto entry = next++;
        QString name = QString::fromStdString(entry->first.substr(prefix.size()));
        bool belongs = false;
        for (const auto& [pattern, replacement] : renames) {
            belongs = belongs || name.contains(pattern);
            name.replace(pattern, replacement);
        }
        if (belongs) {
            backbone[name.toStdString()] = std::move(tensors.extract(entry).mapped());
        }
    }
    return backbone;
}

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
std::optional<int> completeTransformer(Weights& backbone, const Naming& naming,
                                       const ClassifierConfig& config)
{
    if (!backbone.contains(positions) || !backbone.contains(patchKernel) ||
        backbone.at(positions).shape.size() != 3 || backbone.at(patchKernel).shape.size() != 4) {
        return std::nullopt;
    }
    Array& stored = backbone.at(positions);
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
               : std::optional(static_cast<int>(side * backbone.at(patchKernel).shape[2]));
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

ClassifierWeights converted(Weights tensors, const Naming& naming, const std::string& prefix,
                            const ClassifierConfig& config)
{
    ClassifierWeights weights{.backbone = takeBackbone(tensors, naming, prefix)};
    weights.inputSide = completeTransformer(weights.backbone, naming, config);
    std::int64_t width = 0;
    try {
        width = graphOf(weights.backbone, {.cropSide = weights.inputSide.value_or(Preprocessing().cropSide)})
                    .featureWidth;
    } catch (const Error& error) {
        throw Error({}, "this is not a plain ResNet or vision transformer: " + error.cause(), onnxAdvice);
    }
    weights.head = headOf(std::move(tensors), width, weights.backbone.contains(classToken),
                          weights.backbone.contains("embeddings.mask_token"));
    return weights;
}

} // namespace

ClassifierWeights fromClassifierNames(Weights tensors, const ClassifierConfig& config)
{
    std::erase_if(tensors, [](const auto& entry) { return entry.first.ends_with(".num_batches_tracked"); });
    for (const Naming& naming : namings()) {
        const auto anchor = std::ranges::find_if(
            tensors, [&](const auto& entry) { return ("." + entry.first).ends_with("." + naming.anchor); });
        if (anchor == tensors.end()) {
            continue;
        }
        if (!config.oddity.empty()) {
            throw Error({}, "this is not a plain ResNet or vision transformer: " + config.oddity, onnxAdvice);
        }
        const std::string prefix = anchor->first.substr(0, anchor->first.size() - naming.anchor.size());
        return converted(std::move(tensors), naming, prefix, config);
    }
    throw Error({},
                "these weights are neither of a ResNet nor of a vision transformer, and weights alone do not "
                "say how a network is built",
                onnxAdvice);
}

} // namespace apn

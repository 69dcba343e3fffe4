#include "core/network/graph/backbone_graph.h"
#include "core/network/graph/resnet_layout.h"
#include "core/network/graph/tensor_survey.h"
#include "core/network/graph/tensors.h"

namespace apn {
namespace {

ConvolutionLayout takeConvolution(TensorSurvey& survey, const std::string& name, const std::string& norm,
                                  std::int64_t inputs, std::int64_t kernel, std::int64_t stride)
{
    const std::int64_t outputs = survey.agreedLength(name + ".weight", norm + ".weight", norm + ".bias");
    survey.take(name + ".weight", {outputs, inputs, kernel, kernel});
    for (const char* part : {".weight", ".bias", ".running_mean", ".running_var"}) {
        survey.take(norm + part, {outputs});
    }
    return {.name = name, .norm = norm, .outputs = outputs, .stride = stride};
}

BlockLayout takeBlock(TensorSurvey& survey, int layer, const std::string& prefix, std::int64_t inputs,
                      std::int64_t stride)
{
    BlockLayout block{.layer = layer};
    const auto append = [&](const std::string& number, std::int64_t kernel, std::int64_t step) {
        const std::int64_t channels = block.path.empty() ? inputs : block.path.back().outputs;
        block.path.push_back(takeConvolution(survey, prefix + "conv" + number, prefix + "bn" + number,
                                             channels, kernel, step));
    };
    if (survey.hasAny(prefix + "bn3.") || survey.hasAny(prefix + "conv3.")) {
        append("1", 1, 1);
        append("2", 3, stride);
        append("3", 1, 1);
    } else {
        append("1", 3, stride);
        append("2", 3, 1);
    }
    const std::int64_t outputs = block.path.back().outputs;
    if (stride != 1 || outputs != inputs || survey.hasAny(prefix + "downsample.")) {
        survey.take(prefix + "downsample.0.weight", {outputs, inputs, 1, 1});
        block.projection =
            takeConvolution(survey, prefix + "downsample.0", prefix + "downsample.1", inputs, 1, stride);
    }
    return block;
}

/// With its batch norm.
Affine folded(const Weights& weights, const ConvolutionLayout& layout)
{
    const auto statistic = [&](const char* part) { return borrow(weights.at(layout.norm + part)); };
    const at::Tensor scale = statistic(".weight").div(statistic(".running_var").add(batchNormEpsilon).sqrt());
    return {
        .weight = toArray(
            borrow(weights.at(layout.name + ".weight")).mul(scale.view({-1, 1, 1, 1})).permute({0, 2, 3, 1})),
        .bias = toArray(statistic(".bias").sub(statistic(".running_mean").mul(scale)))};
}

} // namespace

std::size_t ResNetLayout::depth() const
{
    std::size_t count = 2; // by convention, the stem and the ImageNet classifier count
    for (const BlockLayout& block : blocks) {
        count += block.path.size();
    }
    return count;
}

ResNetLayout layoutOf(const Weights& weights)
{
    TensorSurvey survey(weights, "ResNet");
    ResNetLayout layout{.stem = takeConvolution(survey, "conv1", "bn1", 3, 7, 2)};
    for (int layer = 1; layer <= 4; ++layer) {
        std::int64_t stride = layer > 1 ? 2 : 1;
        for (const std::string& prefix : survey.partsOf("layer" + std::to_string(layer))) {
            layout.blocks.push_back(takeBlock(survey, layer, prefix, layout.featureWidth(), stride));
            stride = 1;
        }
    }
    survey.refuseLeftovers([](const std::string& name) {
        return name.starts_with("fc.") || name.ends_with(".num_batches_tracked");
    });
    return layout;
}

/// It takes any names, so that the error says which tensor of a ResNet is missing.
std::optional<BackboneGraph> resNetGraph(const Weights& weights, int /*cropSide*/)
{
    const ResNetLayout layout = layoutOf(weights);
    std::vector<Layer> layers;
    const auto convolve = [&](const ConvolutionLayout& step, Layer layer) {
        layer.weights = [&weights, step] { return folded(weights, step); };
        layer.stride = step.stride;
        layer.padding = weights.at(step.name + ".weight").shape[2] / 2;
        layers.push_back(std::move(layer));
    };
    Slot trunk = Slot::Trunk;
    convolve(layout.stem, {.output = Slot::OtherTrunk, .activation = Activation::Relu});
    layers.push_back({.kind = Layer::Kind::MaxPool, .input = Slot::OtherTrunk, .output = trunk});
    for (const BlockLayout& block : layout.blocks) {
        Slot input = trunk;
        if (const std::optional<ConvolutionLayout>& shortcut = block.projection) {
            trunk = trunk == Slot::Trunk ? Slot::OtherTrunk : Slot::Trunk;
            convolve(*shortcut, {.input = input, .output = trunk});
        }
        for (const ConvolutionLayout& step : block.path) {
            const bool last = &step == &block.path.back();
            const Slot branch = input == Slot::Branch ? Slot::OtherBranch : Slot::Branch;
            convolve(step, {.input = input,
                            .output = last ? trunk : branch,
                            .addToOutput = last,
                            .activation = Activation::Relu});
            input = branch;
        }
    }
    return BackboneGraph{.architecture = layout.architecture(),
                         .featureWidth = layout.featureWidth(),
                         .canBeFineTuned = true,
                         .layers = std::move(layers)};
}

} // namespace apn

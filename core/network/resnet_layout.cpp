#include "core/network/resnet_layout.h"

#include "core/network/tensor_survey.h"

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

} // namespace apn

#include "tests/support/toy_model.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <numeric>
#include <random>

namespace apn::test {
namespace {

struct Layer
{
    std::string convolution;
    std::string norm;
    std::int64_t outputs = 0;
    std::int64_t inputs = 0;
    std::int64_t kernel = 0;
};

/// torchvision's layers, with `widths` channels in the four stages.
std::vector<Layer> layersOf(int depth, const std::array<std::int64_t, 4>& widths)
{
    const std::map<int, std::array<int, 4>> blocks{
        {18, {2, 2, 2, 2}}, {34, {3, 4, 6, 3}}, {50, {3, 4, 6, 3}}, {101, {3, 4, 23, 3}}};
    std::vector<Layer> layers;
    const auto add = [&](const std::string& convolution, const std::string& norm, std::int64_t outputs,
                         std::int64_t inputs, std::int64_t kernel) {
        layers.push_back({.convolution = convolution,
                          .norm = norm,
                          .outputs = outputs,
                          .inputs = inputs,
                          .kernel = kernel});
    };
    add("conv1", "bn1", widths[0], 3, 7);
    std::int64_t inputs = widths[0];
    for (std::size_t stage = 0; stage < widths.size(); ++stage) {
        const std::int64_t width = widths.at(stage);
        const std::int64_t outputs = depth >= 50 ? 4 * width : width;
        for (int block = 0; block < blocks.at(depth).at(stage); ++block) {
            const std::string prefix = std::format("layer{}.{}.", stage + 1, block);
            add(prefix + "conv1", prefix + "bn1", width, inputs, depth >= 50 ? 1 : 3);
            add(prefix + "conv2", prefix + "bn2", width, width, 3);
            if (depth >= 50) {
                add(prefix + "conv3", prefix + "bn3", outputs, width, 1);
            }
            if (block == 0 && (stage > 0 || inputs != outputs)) {
                add(prefix + "downsample.0", prefix + "downsample.1", outputs, inputs, 1);
            }
            inputs = outputs;
        }
    }
    return layers;
}

Array filled(const std::vector<std::int64_t>& shape, const std::function<float()>& next)
{
    Array array{.shape = shape,
                .values = std::vector<float>(std::reduce(shape.begin(), shape.end(), 1L, std::multiplies()))};
    std::ranges::generate(array.values, next);
    return array;
}

/// Makes each colour channel the mean of a square of its own input, starting at the kernel's centre.
void average(Array& weight, std::int64_t side)
{
    const std::int64_t inputs = weight.shape[1];
    const std::int64_t kernel = weight.shape[2];
    for (std::int64_t channel = 0; channel < 3; ++channel) {
        for (std::int64_t tap = 0; tap < side * side; ++tap) {
            const std::int64_t row = (((channel * inputs) + channel) * kernel) + (kernel / 2) + (tap / side);
            weight.values[(row * kernel) + (kernel / 2) + (tap % side)] =
                1.0F / static_cast<float>(side * side);
        }
    }
}

} // namespace

Weights colourBackbone()
{
    Weights weights;
    for (const Layer& layer : layersOf(18, {4, 4, 4, 4})) {
        weights[layer.convolution + ".weight"] =
            filled({layer.outputs, layer.inputs, layer.kernel, layer.kernel}, [] { return 0.0F; });
        for (const auto& [part, value] :
             {std::pair{".weight", 1.0F}, {".bias", 0.0F}, {".running_mean", 0.0F}, {".running_var", 1.0F}}) {
            weights[layer.norm + part] = filled({layer.outputs}, [constant = value] { return constant; });
        }
    }
    // Blocks whose weights stay zero pass their input on through the shortcut.
    average(weights["conv1.weight"], 2);
    for (const std::string stage : {"layer2", "layer3", "layer4"}) {
        average(weights[stage + ".0.conv1.weight"], 2);
        average(weights[stage + ".0.conv2.weight"], 1);
    }
    return weights;
}

Weights toyClassifier()
{
    Weights weights = colourBackbone();
    weights["fc.weight"] = {.shape = {3, 4}, .values = {0, 0, 8, 0, 0, 8, 0, 0, 8, 0, 0, 0}};
    weights["fc.bias"] = {.shape = {3}, .values = {-2, -1, 0}};
    return weights;
}

Weights narrowResNet(int depth)
{
    std::mt19937 random(depth);
    const auto uniform = [&](float low, float high) {
        return [&random, low, high] { return std::uniform_real_distribution(low, high)(random); };
    };
    Weights weights;
    for (const Layer& layer : layersOf(depth, {8, 16, 24, 32})) {
        const float bound = std::sqrt(3.0F / static_cast<float>(layer.inputs * layer.kernel * layer.kernel));
        weights[layer.convolution + ".weight"] =
            filled({layer.outputs, layer.inputs, layer.kernel, layer.kernel}, uniform(-bound, bound));
        weights[layer.norm + ".weight"] = filled({layer.outputs}, uniform(0.5F, 1));
        weights[layer.norm + ".bias"] = filled({layer.outputs}, uniform(-0.1F, 0.2F));
        weights[layer.norm + ".running_mean"] = filled({layer.outputs}, uniform(-0.1F, 0.1F));
        weights[layer.norm + ".running_var"] = filled({layer.outputs}, uniform(0.8F, 1.5F));
    }
    return weights;
}

Model toyModel()
{
    const Matrix directions{.rows = ToyAttributeCount,
                            .columns = 4,
                            .values = {2, -1, -1, 0, -1, 2, -1, 0, -1, -1, 2, 0, 1, 1, -2, 0, 0, 0, 0, 1}};
    ThresholdData calibration{.tau = 0.7, .falseRejection = 0.05, .ood = {{.name = "walls"}}};
    for (int index = 0; index < 20; ++index) {
        calibration.heldOut.push_back({.confidence = (705 + (10 * index)) / 1000.0, .correct = index >= 10});
    }
    for (int index = 0; index < 10; ++index) {
        calibration.ood.front().images.push_back({.confidence = (52 + (2 * index)) / 100.0});
    }
    return {.name = "Toy",
            .attributeNames = {"has_patch_color::red", "has_patch_color::green", "has_patch_color::blue",
                               "has_patch_color::yellow", "=<b>1</b>&2"},
            .preprocessing = {.mean = {0, 0, 0}, .deviation = {1, 1, 1}},
            .heads = {.prototypes = directions, .classWeights = directions, .pooling = Pooling::Maximum},
            .classes = {.names = {"001.Red_thing", "002.Green_thing", "003.Blue_thing"},
                        .attributes = {.rows = ToyAttributeCount,
                                       .columns = 3,
                                       .values = {2, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0}},
                        .seen = {true, true, false},
                        .gamma = 0.2,
                        .traits = {{Red}, {Green}, {Blue}}},
            .embeddedBackbone = colourBackbone(),
            .calibration = calibration};
}

Model recalibratedToyModel()
{
    Model model = toyModel();
    model.recalibration = Recalibration{
        .isotonic = {{.x = 0.5, .y = 0}, {.x = 1, .y = 0.5}},
        .logistic = {-7, 10},
        .temperature = 2,
        .combined = std::vector<double>(combinedCoefficients, 0.125),
        .best = Score::Isotonic,
        .classSets = {.seen = std::vector<double>(19, 0.3F), .unseen = std::vector<double>(19, 0.1F)},
        .origin = "toys"};
    const Matrix centroid{.rows = 1, .columns = 4, .values = {0.6F, 0.5F, 0.5F, 0}};
    Reference reference{
        .neighbours = {.rows = 1, .columns = 4, .values = {0.8F, 0.6F, 0, 0}},
        .centroids = centroid,
        .whitening = {.rows = 4, .columns = 4, .values = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}},
        .whitenedCentroids = centroid,
        .spread = 0.5,
        .levels = {.rows = ToyAttributeCount, .columns = AttributeLevelCount}};
    for (int attribute = 0; attribute < ToyAttributeCount; ++attribute) {
        reference.levels.values.insert(reference.levels.values.end(), {0, 4, 0, 0.9F});
    }
    model.reference = reference;
    ThresholdData calibration = model.calibration.value_or(ThresholdData());
    calibration.standIns = std::vector<CalibrationScores>(4, {.confidence = 0.75});
    for (std::vector<CalibrationScores>* images :
         {&calibration.heldOut, &calibration.standIns, &calibration.ood.front().images}) {
        for (CalibrationScores& image : *images) {
            for (const Score score : modelScores().subspan(1)) {
                image.scores.set(score, image.confidence - 0.5);
            }
        }
    }
    model.calibration = calibration;
    return model;
}

Weights toyCheckpoint()
{
    const Array head{.shape = {3, 4, 1, 1}, .values = {2, -1, -1, 0, -1, 2, -1, 0, -1, -1, 2, 0}};
    Weights tensors{{"prototype_vectors.layer4", head}, {"ALE_vector", head}};
    const std::map<std::string, int> children{{"conv1", 0},  {"bn1", 1},    {"layer1", 4},
                                              {"layer2", 5}, {"layer3", 6}, {"layer4", 7}};
    for (const auto& [name, array] : colourBackbone()) {
        const std::size_t dot = name.find('.');
        tensors[std::format("resnet.{}{}", children.at(name.substr(0, dot)), name.substr(dot))] = array;
    }
    return tensors;
}

RgbImage patchImage(Size size, const QRect& patch, QRgb colour, std::uint8_t grey)
{
    RgbImage image = RgbImage::black(size);
    std::ranges::fill(image.pixels, grey);
    for (int y = patch.top(); y <= patch.bottom(); ++y) {
        for (int x = patch.left(); x <= patch.right(); ++x) {
            image.pixels[image.offset(x, y)] = qRed(colour);
            image.pixels[image.offset(x, y) + 1] = qGreen(colour);
            image.pixels[image.offset(x, y) + 2] = qBlue(colour);
        }
    }
    return image;
}

} // namespace apn::test

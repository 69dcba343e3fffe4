// Takes a few steps of fine-tuning for against_pytorch_training.py, and writes down all that they compute.
// usage: check_tuning_steps INPUT OUTPUT

#include "core/files/file_io.h"
#include "core/training/tuning_recipe.h"
#include "core/weights/safetensors.h"

#include <format>
#include <iostream>

using namespace apn;

namespace {

Matrix matrixOf(const Array& array)
{
    return {.rows = static_cast<std::size_t>(array.shape.at(0)),
            .columns = static_cast<std::size_t>(array.shape.at(1)),
            .values = array.values};
}

std::vector<std::int64_t> integersOf(const Array& array)
{
    return {array.values.begin(), array.values.end()};
}

std::vector<RgbImage> cropsOf(const Array& array)
{
    const int side = static_cast<int>(array.shape.at(1));
    std::vector crops(array.shape.at(0), RgbImage::black({.width = side, .height = side}));
    auto value = array.values.begin();
    for (RgbImage& crop : crops) {
        std::ranges::generate(crop.pixels, [&] { return static_cast<std::uint8_t>(*value++); });
    }
    return crops;
}

Weights takeSteps(const Safetensors& input)
{
    const Weights& given = input.tensors;
    const Preset* preset = findPreset(input.metadata.at("preset"), 0);
    const TuningRecipe recipe = tuningRecipe(preset, integersOf(given.at("groups")));
    Model model{.heads = {.prototypes = matrixOf(given.at("prototypes")),
                          .classWeights = matrixOf(given.at("class_weights")),
                          .pooling = preset != nullptr ? preset->pooling : Pooling::Attention}};
    for (const auto& [name, array] : given) {
        if (name.starts_with("backbone.")) {
            model.embeddedBackbone[name.substr(name.find('.') + 1)] = array;
        }
    }
    FineTuner tuner(model,
                    {.attributeValues = matrixOf(given.at("attribute_values")),
                     .classAttributes = matrixOf(given.at("class_attributes"))},
                    recipe.objective, selectDevice(input.metadata.at("device")));
    Weights output;
    for (const std::int64_t epoch : integersOf(given.at("epochs"))) {
        const BatchResult result =
            tuner.step(cropsOf(given.at("crops")), integersOf(given.at("labels")), recipe.ratesAt(epoch, 1));
        output[std::format("{}/loss", epoch)] = {.values = {static_cast<float>(result.loss)}};
        for (const auto& [kind, tensors] :
             {std::pair{"gradient", tuner.gradients()}, {"after", tuner.state()}}) {
            for (const auto& [name, array] : tensors) {
                if (name.find(".adam_") == std::string::npos) {
                    output[std::format("{}/{}/{}", epoch, kind, name)] = array;
                }
            }
        }
    }
    return output;
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const std::vector<std::string> arguments(argv, argv + argc);
        const Safetensors input =
            parseSafetensors(readFile(QString::fromStdString(arguments.at(1)), maxWeightsBytes));
        writeFile(QString::fromStdString(arguments.at(2)),
                  serializeSafetensors({.tensors = takeSteps(input)}));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}

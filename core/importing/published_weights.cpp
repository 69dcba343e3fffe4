#include "core/importing/published_weights.h"

#include "core/base/error.h"
#include "core/network/graph/resnet_layout.h"
#include "core/network/graph/tensor_survey.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace apn {
namespace {

constexpr const char* prototypesName = "prototype_vectors.layer4";
constexpr const char* classWeightsName = "ALE_vector";

/// The published code numbers torchvision's children.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> prefixes{{{"resnet.0.", "conv1."},
                                                                                 {"resnet.1.", "bn1."},
                                                                                 {"resnet.4.", "layer1."},
                                                                                 {"resnet.5.", "layer2."},
                                                                                 {"resnet.6.", "layer3."},
                                                                                 {"resnet.7.", "layer4."}}};

std::string torchvisionName(const std::string& name)
{
    for (const auto& [published, plain] : prefixes) {
        if (name.starts_with(published)) {
            return std::string(plain) + name.substr(published.size());
        }
    }
    throw Error({}, "the tensor " + name + " has no place in an Attribute Prototype Network");
}

ResNetLayout checkedLayout(const Weights& backbone)
{
    try {
        return layoutOf(backbone);
    } catch (const Error& error) {
        constexpr std::string_view start = "the tensor ";
        std::string cause = error.cause();
        for (const auto& [published, plain] : prefixes) {
            if (cause.compare(start.size(), plain.size(), plain) == 0) {
                cause.replace(start.size(), plain.size(), published);
            }
        }
        throw Error({}, cause);
    }
}

Array takeHead(Weights& tensors, const std::string& name)
{
    if (!tensors.contains(name)) {
        throw Error({}, "the tensor " + name + " is missing");
    }
    return std::move(tensors.extract(name).mapped());
}

Matrix toHead(Array array, const std::string& name, std::int64_t width)
{
    const std::int64_t rows = array.shape.empty() ? 0 : array.shape.front();
    if (rows == 0 || (array.shape != std::vector<std::int64_t>{rows, width, 1, 1} &&
                      array.shape != std::vector{rows, width})) {
        throw Error({}, std::format("the tensor {} has shape {}, not [attributes, {}, 1, 1]", name,
                                    shapeText(array.shape), width));
    }
    return {.rows = static_cast<std::size_t>(rows),
            .columns = static_cast<std::size_t>(width),
            .values = std::move(array.values)};
}

} // namespace

bool hasPublishedNames(const Weights& tensors)
{
    return tensors.contains(prototypesName) || tensors.contains(classWeightsName);
}

PublishedWeights fromPublishedNames(Weights tensors)
{
    std::erase_if(tensors, [](const auto& entry) { return entry.first.ends_with(".num_batches_tracked"); });
    for (const auto& [name, array] : tensors) {
        if (!std::ranges::all_of(array.values, [](float value) { return std::isfinite(value); })) {
            throw Error({}, "the tensor " + name + " is not finite");
        }
    }
    Array prototypes = takeHead(tensors, prototypesName);
    Array classWeights = takeHead(tensors, classWeightsName);
    PublishedWeights weights;
    for (auto& [name, array] : tensors) {
        weights.backbone.emplace(torchvisionName(name), std::move(array));
    }
    const ResNetLayout layout = checkedLayout(weights.backbone);
    weights.depth = layout.depth();
    weights.heads = {.prototypes = toHead(std::move(prototypes), prototypesName, layout.featureWidth()),
                     .classWeights =
                         toHead(std::move(classWeights), classWeightsName, layout.featureWidth())};
    if (weights.heads.prototypes.rows != weights.heads.classWeights.rows) {
        throw Error({}, std::format("the tensor {} is for {} attributes, and {} for {}", prototypesName,
                                    weights.heads.prototypes.rows, classWeightsName,
                                    weights.heads.classWeights.rows));
    }
    return weights;
}

} // namespace apn

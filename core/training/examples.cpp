#include "core/training/examples.h"

#include "core/base/error.h"
#include "core/base/on_threads.h"
#include "core/images/decode.h"
#include "core/layouts/part_points.h"

#include <ranges>

namespace apn {
namespace {

LabelledImages labelled(std::span<const Example> examples, Role role, const std::vector<bool>& seen)
{
    LabelledImages set;
    for (const auto& [image, number, crop] : examples) {
        if (image.role == role && seen[image.classIndex]) {
            set.images.push_back(number);
            set.labels.push_back(std::ranges::count(seen | std::views::take(image.classIndex), true));
        }
    }
    return set;
}

} // namespace

Matrix columnsWhere(const Matrix& matrix, const std::vector<bool>& wanted)
{
    Matrix columns{.rows = matrix.rows,
                   .columns = static_cast<std::size_t>(std::ranges::count(wanted, true))};
    for (std::size_t index = 0; index < matrix.values.size(); ++index) {
        if (wanted[index % matrix.columns]) {
            columns.values.push_back(matrix.values[index]);
        }
    }
    return columns;
}

std::vector<Example> withRole(std::span<const Example> examples, Role role)
{
    return select(examples, [role](const PlannedImage& image) { return image.role == role; });
}

std::vector<std::int64_t> numbersOf(std::span<const Example> examples)
{
    const auto numbers = examples | std::views::transform(&Example::number);
    return {numbers.begin(), numbers.end()};
}

Role validationRole(std::span<const Example> examples)
{
    return withRole(examples, Role::Validation).empty() ? Role::Calibration : Role::Validation;
}

ClassTable classTable(const TrainingPlan& plan, std::span<const Example> examples)
{
    ClassTable classes{.names = plan.classNames, .seen = std::vector<bool>(plan.classNames.size())};
    for (const Example& example : withRole(examples, Role::Training)) {
        classes.seen[example.image.classIndex] = true;
    }
    classes.attributes = classAttributeMatrix(plan.attributeValues, classes.seen);
    classes.traits = traitsFrom(plan.attributeValues);
    return classes;
}

TrainingSet trainingSet(const TrainingPlan& plan, const ClassTable& classes,
                        std::span<const Example> examples)
{
    TrainingSet set{.training = labelled(examples, Role::Training, classes.seen),
                    .validation = labelled(examples, validationRole(examples), classes.seen),
                    .classes = {.attributeValues = columnsWhere(plan.attributeValues, classes.seen),
                                .classAttributes = columnsWhere(classes.attributes, classes.seen)},
                    .attributeParts = matchParts(plan.attributeNames, plan.partNames)};
    if (std::ranges::all_of(set.attributeParts, std::ranges::empty)) {
        return set;
    }
    for (const Example& example : withRole(examples, Role::Training)) {
        for (PartPoint& point : set.partPoints.emplace_back(example.image.points)) {
            point.at = example.crop.toCrop(point.at);
        }
    }
    return set;
}

Crops readCrops(std::span<const Example> examples, const Preprocessing& preprocessing, const Device& device)
{
    Crops crops{.readable = std::vector<RgbImage>(examples.size()),
                .faults = std::vector<std::string>(examples.size()),
                .sizes = std::vector<Size>(examples.size())};
    onThreads(examples.size(), threadsOf(device), [&](std::size_t index) {
        try {
            ImageFile file(examples[index].image.path);
            const RgbImage photo = file.decode();
            crops.readable[index] = cropImage(photo, preprocessing);
            crops.sizes[index] = photo.size;
        } catch (const Error& error) {
            crops.faults[index] = error.what();
        }
    });
    std::erase_if(crops.readable, [](const RgbImage& crop) { return crop.pixels.empty(); });
    return crops;
}

} // namespace apn

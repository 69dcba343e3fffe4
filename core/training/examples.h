#pragma once

#include "core/network/fitting/head_trainer.h"
#include "core/training/training_plan.h"

#include <algorithm>

namespace apn {

/// An image that could be read. They are numbered from 0, as HeadTrainer does.
struct Example
{
    PlannedImage image;
    std::int64_t number = 0;
    CropGeometry crop;
};

std::vector<Example> select(std::span<const Example> examples, const auto& wanted)
{
    std::vector<Example> selected;
    std::ranges::copy_if(examples, std::back_inserter(selected), wanted, &Example::image);
    return selected;
}

std::vector<Example> withRole(std::span<const Example> examples, Role role);
std::vector<std::int64_t> numbersOf(std::span<const Example> examples);

/// At most `count`, at even steps.
template <std::ranges::random_access_range Items>
auto evenly(const Items& items, std::size_t count)
{
    std::vector<std::ranges::range_value_t<Items>> chosen(std::min(count, items.size()));
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        chosen[index] = items[index * items.size() / chosen.size()];
    }
    return chosen;
}

Matrix columnsWhere(const Matrix& matrix, const std::vector<bool>& wanted);

/// The role whose images give the curves and γ.
Role validationRole(std::span<const Example> examples);

/// All of the plan's classes, with our A. Those of the training examples are seen.
ClassTable classTable(const TrainingPlan& plan, std::span<const Example> examples);

/// The training and validation examples of the seen classes.
TrainingSet trainingSet(const TrainingPlan& plan, const ClassTable& classes,
                        std::span<const Example> examples);

/// At most `size` items from `first` on.
template <std::ranges::contiguous_range Items>
auto batchAt(const Items& items, std::size_t first, std::size_t size)
{
    return std::span(items).subspan(first, std::min(size, items.size() - first));
}

struct Crops
{
    std::vector<RgbImage> readable;
    std::vector<std::string> faults; ///< per example: its Error's message, or empty
    std::vector<Size> sizes;         ///< per example: of its photograph
};

/// Decodes on several threads, since a GPU would otherwise wait for them.
Crops readCrops(std::span<const Example> examples, const Preprocessing& preprocessing, const Device& device);

} // namespace apn

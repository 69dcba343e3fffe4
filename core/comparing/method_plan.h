#pragma once

#include "core/comparing/method_results.h"
#include "core/training/training.h"

namespace apn {

struct MethodOptions
{
    /// One dataset, and a frozen backbone. Its seed chooses the split, and is the first of the seeds.
    TrainingOptions training;
    std::size_t seeds = 3;
};

inline constexpr int mostSeeds = 20;
/// The fewest validation images, and the fewest test images.
inline constexpr std::size_t fewestToCompare = 20;

/// The images of a comparison: a training's, with its test images and all of the OOD ones. They are within
/// what memory holds, and the validation images have the role Calibration. It fills in what the results say
/// of the dataset. Throws Error or Cancelled.
TrainingPlan planComparison(const TrainingOptions& options, MethodResults& results, const Job& job);

/// Per class, whether it has training images. Throws Error if those classes or their images are too few.
std::vector<bool> trainedClasses(std::span<const PlannedImage> images, std::size_t classes,
                                 const TrainingOptions& options);

/// For each seed, the classes that remain when a quarter of the trained ones is left out, each seed another.
/// Nothing if too few classes or images would remain.
std::vector<std::vector<bool>> withQuartersLeftOut(std::span<const PlannedImage> images,
                                                   const std::vector<bool>& trained,
                                                   const MethodOptions& options);

} // namespace apn

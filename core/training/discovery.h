#pragma once

#include "core/model_files/backbone_choice.h"
#include "core/training/study.h"
#include "core/training/training_setup.h"

// A model from labelled images alone. The functions may throw Error or Cancelled.

namespace apn {

/// The most training images whose features are held in memory.
inline constexpr std::size_t mostImagesToDiscover = 10'000;
/// The same where the prototypes need not classify.
inline constexpr std::size_t mostImagesToImport = 2000;

/// Takes out the classes that have no training image, lets the validation images calibrate, and keeps the
/// images within what memory holds.
void fitPlanToDiscovery(TrainingPlan& plan, const Job& job);

/// Leaves about `mostTraining` training images and half as many that calibrate. The largest classes give up
/// theirs, and none goes below 10 and 2.
void thinOut(std::vector<PlannedImage>& images, std::size_t mostTraining);

/// The same for mostImagesToDiscover, with a notice if any image goes.
void thinToDiscover(std::vector<PlannedImage>& images, const Job& job);

TrainingResult trainByDiscovery(const TrainingOptions& options, const TrainingSetup& setup,
                                BackboneChoice backbone, const Job& job);

/// Gives a model with classes and a network its prototypes, with their names and patches, from the study's
/// training images. refit() does the rest.
void discoverPrototypes(Model& model, const Study& study, std::uint64_t seed, const Job& job);

/// How many prototypes came from how many images.
std::string discoveryInWords(const Model& model, const Study& study);

/// The examples' numbers, with their classes as labels.
LabelledImages labelledImages(std::span<const Example> examples);

} // namespace apn

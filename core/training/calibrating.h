#pragma once

#include "core/training/examples.h"

// From a pair of fitted heads to all that a model stores beside them.

namespace apn {

/// Calls back with what the heads give for each of the examples, in order. It may leave out unreadable ones.
/// `stage` is for its progress. Throws Error or Cancelled.
using OutputSource = std::function<void(std::span<const Example> examples, const char* stage,
                                        const std::function<void(const Example&, ClassifierOutput)>& visit)>;

/// Reads the images and runs the model, which must outlive it. An unreadable image is a notice.
OutputSource outputsOfNetwork(const Model& model, const Device& device, const Job& job);

/// From the features that the trainer holds. It must outlive it.
OutputSource outputsOfTrainer(const HeadTrainer& trainer, const Heads& heads, const Job& job);

/// The examples are training images.
std::optional<Reference> referenceFrom(std::span<const Example> examples, const OutputSource& outputs);

struct ScoredExample
{
    PlannedImage image;
    Trial trial;           ///< an OOD image's true class means nothing
    ScoreValues scores;    ///< without those that depend on γ or on a recalibration
    bool standsIn = false; ///< the heads were fitted without its class, which the model has seen
};

std::vector<ScoredExample> scoreExamples(std::span<const Example> examples, const ClassTable& classes,
                                         const std::optional<Reference>& reference,
                                         const OutputSource& outputs);

/// Fits the model's recalibration on all but the OOD images, and says how it went.
std::string recalibrate(Model& model, std::span<const ScoredExample> scored,
                        std::size_t fewest = fewestTrials);

/// τ from the calibration images, with their scores and those of the OOD sets. Nothing if they are too few.
std::optional<ThresholdData> calibrationFrom(const Model& model, std::span<const ScoredExample> scored,
                                             std::span<const std::string> oodNames, double falseRejection);

/// What to tell the user when they are.
std::string tooFewForTau(std::size_t images, double falseRejection);

/// What τ does to the images that it was set on, and to each OOD set.
std::vector<std::string> linesAboutTau(const ThresholdData& calibration);

/// Notes the images in the model's record, as having calibrated it.
void recordCalibration(Model& model, std::span<const ScoredExample> scored);

} // namespace apn

#pragma once

#include "core/pipeline/training/examples.h"

namespace apn {

struct ScoredExample
{
    PlannedImage image;
    Outcome outcome; ///< an OOD image's `correct` means nothing
    bool takenForUnseen = false;
};

ScoredExample scoreExample(const Example& example, const HeadOutput& output, const ClassTable& classes);

/// Runs a model whose backbone is inside. An unreadable image is a notice, and is left out.
std::vector<ScoredExample> scoreWithNetwork(const Model& model, const std::vector<Example>& examples,
                                            const Device& device, const Job& job);

/// τ from the calibration images, with their scores and those of the OOD sets. Nothing if they are too few.
std::optional<Calibration> calibrationFrom(std::span<const ScoredExample> scored,
                                           std::span<const std::string> oodNames, double falseRejection);

/// What to tell the user when they are.
std::string tooFewForTau(std::size_t images, double falseRejection);

} // namespace apn

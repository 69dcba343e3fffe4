#pragma once

#include "core/pipeline/training/calibrating.h"
#include "core/pipeline/training/training_setup.h"
#include "core/pipeline/training/training_state.h"

// The parts of train(). Each goes on from what the state holds of it, and may throw Error or Cancelled.

namespace apn {

/// What the stages of one training share.
struct Training
{
    const TrainingOptions& options;
    const TrainingSetup& setup;
    const Job& job;
    TrainingState state;
    TrainingResult result;         ///< the model has its backbone inside until the end
    std::vector<Example> examples; ///< at their own numbers
};

/// Finds which images can be read, and with them the model's classes. A trainer gets their features.
void readExamples(Training& training, HeadTrainer* trainer);

/// Fits both heads on the frozen backbone, and chooses γ.
void fitHeads(Training& training, const HeadTrainer& trainer);

/// Trains the model's heads and backbone together.
void fineTune(Training& training, const TuningRecipe& recipe);

} // namespace apn

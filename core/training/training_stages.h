#pragma once

#include "core/training/calibrating.h"
#include "core/training/training_setup.h"
#include "core/training/training_state.h"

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

/// Finds which images can be read, and with them the model's classes and its record. A trainer gets their
/// features.
void readExamples(Training& training, HeadTrainer* trainer);

/// Both heads on the frozen backbone, from the state if it has them under this name.
Heads fitHeads(Training& training, const HeadTrainer& trainer, const TrainingSet& set,
               const std::string& name, const Job& job, const CurveCallback& onPoint);

/// Fits the heads anew without each group of stand-ins, and scores that group's images with them. It gives
/// nothing for a model without unseen classes.
std::vector<ScoredExample> scoreStandIns(Training& training, const HeadTrainer& trainer);

/// Sets the model's γ, from the validation images among `scored` and from the stand-ins.
void tuneGamma(Training& training, std::span<const ScoredExample> scored);

/// Trains the model's heads and backbone together.
void fineTune(Training& training, const TuningRecipe& recipe);

} // namespace apn

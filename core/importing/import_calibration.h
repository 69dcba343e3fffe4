#pragma once

#include "core/importing/checkpoint_import.h"
#include "core/layouts/described_dataset.h"

namespace apn {

// What an imported model learns from its dataset's images. They throw Error or Cancelled.

/// Of a checkpoint that was trained on the dataset's training split, absent images included.
ImageRecord recordOfTraining(const Dataset& dataset, const Job& job);

/// The one of the published code's two with which more of its training images get their own class. Nothing if
/// they are level.
std::optional<Pooling> likelyPooling(Model model, const Dataset& dataset, const Device& device,
                                     const Job& job);

/// Gives the model its reference and, from images that its record shows it was not trained on, τ and the
/// recalibration.
void calibrateImport(const DescribedDataset& described, const ImportOptions& options, ImportResult& result,
                     const Job& job);

} // namespace apn

#pragma once

#include "core/base/job.h"
#include "core/explain/classifier.h"

namespace apn {

/// p(x) with a share of the cells masked.
struct DeletionStep
{
    double share = 0;
    double hottest = 0; ///< those that match any prototype best
    double random = 0;  ///< the mean over three seeded orders
};

/// From no cell to half of them. A true explanation loses its confidence sooner than chance does.
struct DeletionCheck
{
    std::vector<DeletionStep> steps;

    /// The mean, over the steps that mask something, of `random` − `hottest`.
    double gap() const;
};

/// On a crop from cropImage(). Runs the network 21 times. Throws its Error, or Cancelled.
DeletionCheck checkDeletion(const RgbImage& crop, const Model& model, const BatchRunner& network,
                            const Job& job = {});

/// Step by step. There is at least one, and they are of one model.
DeletionCheck meanOf(std::span<const DeletionCheck> checks);

} // namespace apn

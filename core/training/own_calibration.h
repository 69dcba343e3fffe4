#pragma once

#include "core/base/job.h"
#include "core/network/graph/device.h"
#include "core/sets/filter.h"

#include <QString>

namespace apn {

struct CalibrationOptions
{
    QString dataset; ///< labelled, as openDataset() takes it
    /// Absent for the images that can be neither training nor test ones: those without a split, and a user's
    /// own validation split. The images that
    /// trained the model are never taken, and those that it set aside for testing only with Test or Any.
    std::optional<SplitChoice> split;
    double falseRejection = 0.05;
    Device device;
};

struct CalibrationResult
{
    std::vector<std::string> summary; ///< lines for the user
    std::size_t refusedImages = 0;    ///< unreadable, and left out; each was a notice
};

/// Gives the model a new τ and a new recalibration, from images that it was not trained on. Throws Error or
/// Cancelled.
CalibrationResult calibrateOn(Model& model, const CalibrationOptions& options, const Job& job);

} // namespace apn

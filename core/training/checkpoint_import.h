#pragma once

#include "core/base/job.h"
#include "core/model/model.h"
#include "core/network/graph/device.h"

#include <QString>

// isCheckpointPath() is in models/model_file.h, and the presets are in models/presets.h.

namespace apn {

struct ImportOptions
{
    QString checkpoint;
    QString dataset; ///< as readDescribedDataset() takes it; it gives the names, A and the seen classes
    QString attributeTable; ///< for class folders; empty to look for it in the folder
    std::string preset;     ///< empty for the one with the checkpoint's attribute count, if there is one
    std::optional<Pooling> pooling; ///< in place of the preset's
    std::optional<double> gamma;    ///< the same
    bool calibrate = true;
    double falseRejection = 0.05;
    std::string name;
    Device device;
};

struct ImportResult
{
    Model model;                      ///< with its backbone inside
    std::vector<std::string> summary; ///< lines for the user, with what limits the model
    std::size_t refusedImages = 0;    ///< unreadable, and left out of the calibration; each was a notice
};

/// Turns a checkpoint of the published code into a model. It writes nothing.
/// Throws Error or Cancelled.
ImportResult importCheckpoint(const ImportOptions& options, const Job& job);

} // namespace apn

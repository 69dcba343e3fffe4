#pragma once

#include "core/domain/classification.h"
#include "core/domain/job.h"
#include "core/network/device.h"

#include <QStringList>

namespace apn {

struct TrainingOptions
{
    QStringList datasets;   ///< in CUB's layout; the first supplies the held-out images
    QStringList oodFolders; ///< every second image of each is scored, which leaves the rest for reporting
    QString backbone = QStringLiteral("timm/resnet50.a1_in1k"); ///< a name on huggingface.co, or a file
    std::string name;
    std::uint64_t seed = 0;
    double falseRejection = 0.05;
    Device device;
};

struct TrainingResult
{
    Model model;
    std::size_t trainingImages = 0;
    std::size_t refusedImages = 0; ///< unreadable, and left out; each was a notice
    /// At the chosen γ, on the images that it was chosen on. Absent where there was nothing to choose.
    std::optional<ZeroShotAccuracy> standInAccuracy;
};

/// Fits both heads on a frozen backbone, then sets γ and τ on held-out images. It never reads a test image.
/// Throws Error or Cancelled.
TrainingResult train(const TrainingOptions& options, const Job& job);

} // namespace apn

#pragma once

#include "core/training/refitting.h"

namespace apn {

/// Fits a model again after its prototypes have been edited, on the images that it was made from. For one
/// thread at a time. Its functions may throw Error or Cancelled.
class Workshop
{
public:
    /// Looks for the model's images, by their bytes, in the datasets. Nine in ten must be there. Nothing
    /// refers to the model afterwards.
    Workshop(const Model& model, const QStringList& datasets, BatchRunner network, const Device& device,
             const Job& job);

    /// Why the model cannot be fitted again, as a sentence. It is empty if it can.
    const std::string& obstacle() const { return m_obstacle; }

    /// The first call reads the images. One that is cancelled keeps what it has read.
    Refit refit(Model& edited, const Job& job);

private:
    std::string m_obstacle;
    std::vector<PlannedImage> m_unread;
    std::unique_ptr<Study> m_study;
};

/// Where to look for a model's images: where they were, and then in those datasets.
QStringList placesToLook(const Model& model, const QStringList& datasets);

} // namespace apn

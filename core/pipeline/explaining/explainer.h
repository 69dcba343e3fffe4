#pragma once

#include "core/domain/deletion.h"
#include "core/domain/job.h"
#include "core/network/network.h"

namespace apn {

/// The path from photograph to explanation, for the window and the commands alike. Make it and use it on one
/// thread.
class Explainer
{
public:
    /// Downloads the model's backbone if need be. Throws BackboneUnavailable or Error.
    Explainer(std::shared_ptr<const Model> model, const Device& device, const Job& job);

    /// Such as "ResNet-50".
    std::string architecture() const { return m_network.architecture(); }

    /// `photo` is upright and of any size. Throws Error.
    Explanation explain(const RgbImage& photo);

    DeletionCheck checkDeletion(const RgbImage& photo);

    /// The network alone, for a batch of crops from cropImage().
    std::vector<HeadOutput> run(std::span<const RgbImage> crops, Detail detail)
    {
        return m_network.run(crops, detail);
    }
    /// run(), for as long as this lives.
    BatchRunner runner() { return std::bind_front(&Explainer::run, this); }

    /// The backbone's output for the photograph: rows x columns x feature width.
    Array features(const RgbImage& photo);

private:
    std::shared_ptr<const Model> m_model;
    Network m_network;
};

} // namespace apn

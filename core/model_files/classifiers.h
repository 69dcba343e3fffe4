#pragma once

#include "core/base/job.h"
#include "core/explain/classifier.h"
#include "core/network/graph/device.h"

namespace apn {

/// One kind of classifier. Each has a file, and a row in openClassifier().
struct ClassifierKind
{
    bool (*runs)(const Model&) = nullptr;
    std::unique_ptr<Classifier> (*open)(std::shared_ptr<const Model>, const Device&, const Job&) = nullptr;
};

ClassifierKind apnKind();
ClassifierKind onnxKind();

/// Downloads the model's backbone if need be. Throws BackboneUnavailable or Error.
std::unique_ptr<Classifier> openClassifier(std::shared_ptr<const Model> model, const Device& device = {},
                                           const Job& job = {});

/// The same for a model in the making, which outlives the classifier. It keeps to one GPU, so that a training
/// gives the same model each time.
inline std::unique_ptr<Classifier> borrowedClassifier(const Model& model, Device device, const Job& job)
{
    device.spareGpus = 0;
    return openClassifier(std::shared_ptr<const Model>(std::shared_ptr<void>(), &model), device, job);
}

} // namespace apn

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

/// The same for a model that outlives the classifier.
inline std::unique_ptr<Classifier> borrowedClassifier(const Model& model, const Device& device,
                                                      const Job& job)
{
    return openClassifier(std::shared_ptr<const Model>(std::shared_ptr<void>(), &model), device, job);
}

} // namespace apn

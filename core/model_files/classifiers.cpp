#include "core/model_files/classifiers.h"

#include "core/base/error.h"

namespace apn {

std::unique_ptr<Classifier> openClassifier(std::shared_ptr<const Model> model, const Device& device,
                                           const Job& job)
{
    for (const ClassifierKind& kind : {apnKind(), onnxKind()}) {
        if (kind.runs(*model)) {
            return kind.open(std::move(model), device, job);
        }
    }
    throw Error({}, "the model has no network that this program can run");
}

} // namespace apn

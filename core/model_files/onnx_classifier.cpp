#include "core/base/error.h"
#include "core/model_files/classifiers.h"
#include "core/network/inference/network.h"
#include "core/network/onnx/onnx_network.h"

namespace apn {
namespace {

/// A user's network of any architecture, with prototypes in its last feature map.
class OnnxClassifier final : public Classifier
{
public:
    OnnxClassifier(std::shared_ptr<const Model> source, const Device& device)
        : Classifier(std::move(source))
        , m_network(model().onnx, model().preprocessing, threadsOf(device))
        , m_heads(headFunction(model().heads))
    {
    }

    std::string architecture() const override { return "an ONNX network"; }
    Capabilities capabilities() const override { return {.activations = true}; }

    std::vector<ClassifierOutput> run(std::span<const RgbImage> crops, Detail detail) override
    {
        // All of the network first, since its threads and those of the heads would wait on each other in
        // turn.
        std::vector<OnnxOutput> results;
        for (const RgbImage& crop : crops) {
            results.push_back(m_network.run(crop, detail == Detail::Maps));
        }
        std::vector<ClassifierOutput> outputs;
        for (OnnxOutput& result : results) {
            if (const std::size_t classes = model().classes.names.size();
                classes > 0 && result.logits.size() != classes) {
                throw Error(
                    {}, "the model is damaged: its network does not give a score for each of its classes");
            }
            ClassifierOutput& output = outputs.emplace_back(m_heads(result.features, detail));
            output.classMaps = {};
            output.logits = std::move(result.logits);
            output.activations = std::move(result.activations);
            output.activationsAreExact = result.activationsAreExact;
        }
        return outputs;
    }

private:
    OnnxNetwork m_network;
    HeadFunction m_heads;
};

} // namespace

ClassifierKind onnxKind()
{
    return {.runs = [](const Model& model) { return !model.onnx.empty(); },
            .open = [](std::shared_ptr<const Model> model, const Device& device,
                       const Job&) -> std::unique_ptr<Classifier> {
                return std::make_unique<OnnxClassifier>(std::move(model), device);
            }};
}

} // namespace apn

#include "core/base/on_threads.h"
#include "core/images/decode.h"
#include "core/model/classification.h"
#include "core/model_files/backbone_choice.h"
#include "core/model_files/classifiers.h"
#include "core/network/inference/network.h"
#include "core/scoring/replicas.h"

#include <QtLogging>

#include <QFile>

namespace apn {
namespace {

/// What integers are balanced on. They are the same for every dataset, so that an image's estimate is too.
std::vector<RgbImage> sampleCrops(const Model& model, const Device& device)
{
    std::vector<RgbImage> crops;
    if (device.precision == NetworkPrecision::Fast && !device.cudaIndex) {
        for (const char* name : {"american-goldfinch", "cat", "laysan-albatross", "red-winged-blackbird"}) {
            if (const QString path = QString::asprintf(":/samples/%s.jpg", name); QFile::exists(path)) {
                crops.push_back(cropImage(readImage(path), model.preprocessing));
            }
        }
    }
    return crops;
}

Network makeNetwork(const Model& model, const Device& device, const Job& job)
{
    const std::vector<RgbImage> samples = sampleCrops(model, device);
    if (model.hubBackbone && model.embeddedBackbone.empty()) { // a model in training has both
        return {obtainBackbone(*model.hubBackbone, job), model.preprocessing, model.heads, device, samples};
    }
    return {model.embeddedBackbone, model.preprocessing, model.heads, device, samples};
}

/// `model` must outlive them.
std::vector<Replicas::Spare> spareNetworks(const Model& model, const Device& device)
{
    std::vector<Replicas::Spare> spares;
    for (const Device& gpu : sparesOf(device)) {
        spares.push_back({.open = [&model, gpu]() -> BatchRunner {
                              return std::bind_front(&Network::run,
                                                     std::make_shared<Network>(makeNetwork(model, gpu, {})));
                          },
                          .onFailure =
                              [gpu](const std::string& cause) {
                                  qWarning("Scoring goes on without %s: %s", describe(gpu).c_str(),
                                           cause.c_str());
                              }});
    }
    return spares;
}

/// A backbone of ours with its prototypes. The classes follow from their scores, or from a user's linear
/// head.
class ApnClassifier final : public Classifier
{
public:
    ApnClassifier(std::shared_ptr<const Model> source, const Device& device, const Job& job)
        : Classifier(std::move(source))
        , m_network(makeNetwork(model(), device, job))
        , m_replicas(std::bind_front(&Network::run, &m_network), spareNetworks(model(), device))
    {
    }

    std::string architecture() const override { return m_network.architecture(); }
    Capabilities capabilities() const override
    {
        return {.attributes = model().hasAttributes(),
                .classMaps = !model().isImported(),
                .activations = model().isImported()};
    }

    std::vector<ClassifierOutput> run(std::span<const RgbImage> crops, Detail detail) override
    {
        std::vector<ClassifierOutput> outputs = m_replicas.run(crops, detail);
        constexpr std::size_t forEachThread =
            64; // so only a GPU's batches get several, and it would wait for one
        onThreads(outputs.size(), outputs.size() / forEachThread, [&](std::size_t image) {
            ClassifierOutput& output = outputs[image];
            if (model().isImported()) {
                output.classMaps = {};
            } else {
                output.logits = classLogits(output.attributeScores, model().classes);
            }
        });
        return outputs;
    }

private:
    Network m_network;
    Replicas m_replicas;
};

} // namespace

ClassifierKind apnKind()
{
    return {.runs = [](const Model& model) { return model.hubBackbone || !model.embeddedBackbone.empty(); },
            .open = [](std::shared_ptr<const Model> model, const Device& device,
                       const Job& job) -> std::unique_ptr<Classifier> {
                return std::make_unique<ApnClassifier>(std::move(model), device, job);
            }};
}

} // namespace apn

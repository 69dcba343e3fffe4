#include "core/network/fitting/fine_tuner.h"
#include "core/network/fitting/head_trainer.h"
#include "tests/gpu/checks.h"

#include <cmath>
#include <thread>

namespace apn::test {
namespace {

constexpr std::int64_t classes = 4;

SeenClasses seenClasses()
{
    return {.attributeValues = randomMatrix(attributes, classes),
            .classAttributes = randomMatrix(attributes, classes)};
}

/// The length of the difference over that of `expected`.
double relativeDifference(const std::vector<float>& values, const std::vector<float>& expected)
{
    double size = 0;
    double difference = 0;
    for (std::size_t index = 0; index < expected.size(); ++index) {
        size += std::pow(expected[index], 2);
        difference += std::pow(expected[index] - values.at(index), 2);
    }
    return std::isnan(difference) ? 1 : std::sqrt(difference / (size + 1e-30));
}

struct Training
{
    Heads heads;
    std::map<std::string, double> lastLosses; ///< by stage
};

Training trained(const Model& model, std::span<const RgbImage> crops, const Device& device)
{
    constexpr std::size_t batch = 32;
    HeadTrainer trainer(model.embeddedBackbone, {}, device, crops.size());
    for (std::size_t first = 0; first < crops.size(); first += batch) {
        trainer.addImages(crops.subspan(first, std::min(batch, crops.size() - first)));
    }
    TrainingSet set{.classes = seenClasses()};
    for (float& value : set.classes.attributeValues.values) {
        value = value > 0 ? 1 : 0;
    }
    for (std::int64_t image = 0; image < std::ssize(crops); ++image) {
        set.training.images.push_back(image);
        set.training.labels.push_back(image * classes / std::ssize(crops));
    }
    Training result;
    const auto onPoint = [&](const CurvePoint& point) {
        result.lastLosses[point.stage] = point.trainingLoss;
    };
    result.heads.prototypes = trainer.fitPrototypes(set, 1, {}, onPoint);
    result.heads.classWeights = trainer.fitClassWeights(set, result.heads.prototypes, {}, onPoint);
    return result;
}

} // namespace

bool checkHeadTraining(const Model& model, const Photos& photos, const Device& device)
{
    const std::vector<RgbImage> crops = photos.crops(device.cudaIndex ? 512 : 8);
    Training besideScoring;
    {
        const std::jthread scoring([&](const std::stop_token& stop) {
            Network network(model.embeddedBackbone, {}, model.heads, device);
            while (device.cudaIndex && !stop.stop_requested()) {
                network.run(std::span(crops).first(64), Detail::Peaks);
                network.run({crops.data(), 1});
            }
        });
        besideScoring = trained(model, crops, device);
    }
    Training alone;
    Training onCpu;
    const double seconds = secondsFor([&] { alone = trained(model, crops, device); });
    const double cpuSeconds = secondsFor([&] { onCpu = trained(model, crops, {}); });
    std::cout << "Training the heads on " << crops.size() << " images took " << seconds << " s, and "
              << cpuSeconds << " s on the CPU:\n";
    const auto lossAgrees = [&](const char* what, const char* stage) {
        return within(what, std::abs((alone.lastLosses.at(stage) / onCpu.lastLosses.at(stage)) - 1), 1e-2);
    };
    return allOf(
        {lossAgrees("last loss of the prototypes, relative", stages::prototypes),
         lossAgrees("last loss of the class head, relative", stages::classHead),
         within("change of the prototypes when another thread scores",
                relativeDifference(besideScoring.heads.prototypes.values, alone.heads.prototypes.values), 0),
         within("and of the class head",
                relativeDifference(besideScoring.heads.classWeights.values, alone.heads.classWeights.values),
                0)});
}

bool checkDiscovery(const Model& model, const Photos& photos, const Device& device)
{
    const std::vector<RgbImage> crops = photos.crops(device.cudaIndex ? 256 : 8);
    const auto outputsOn = [&](const Device& where, const Heads& heads, Detail detail) {
        return Network(model.embeddedBackbone, {}, heads, where).run(crops, detail);
    };
    // The mean of each image's p(x), with prototypes from these features.
    const auto discoveredOn = [&](const Device& where, Matrix& prototypes) {
        HeadTrainer trainer(where, crops.size());
        LabelledImages set;
        for (ClassifierOutput& output : outputsOn(where, {.pooling = Pooling::Peak}, Detail::Features)) {
            output.features.shape.insert(output.features.shape.begin(), 1);
            trainer.addFeatures(output.features);
            set.labels.push_back(set.images.emplace_back(std::ssize(set.labels)) * classes /
                                 std::ssize(crops));
        }
        prototypes = trainer.discover(set, 0, {}).prototypes;
        double mean = 0;
        for (const ClassifierOutput& output :
             trainer.apply({.prototypes = prototypes, .pooling = Pooling::Peak}, set.images)) {
            mean += (std::ranges::max(output.attributeScores) + 1) / 2 / static_cast<double>(crops.size());
        }
        return mean;
    };
    Heads heads{.pooling = Pooling::Peak};
    Matrix again;
    const double expected = discoveredOn({}, again);
    const double mean = discoveredOn(device, heads.prototypes);
    discoveredOn(device, again);

    // A user's classifier, on those prototypes.
    heads.own = {.ofCells = randomMatrix(classes, again.columns), .bias = std::vector<float>(classes)};
    const std::vector<ClassifierOutput> onCpu = outputsOn({}, heads, Detail::Peaks);
    double logits = 0;
    for (std::size_t image = 0; const ClassifierOutput& output : outputsOn(device, heads, Detail::Peaks)) {
        logits = std::max(logits, std::abs(output.logits.front() - onCpu[image++].logits.front()));
    }
    const auto mapOn = [&](const Device& where) {
        return Network(model.embeddedBackbone, {}, heads, where)
            .run({crops.data(), 1})
            .front()
            .activations.values;
    };
    std::cout << "Discovering prototypes, and a user's classifier:\n";
    return allOf(
        {within("mean p(x) of the training images", std::abs(mean - expected), 1e-2),
         within("change of the prototypes in a second run",
                relativeDifference(again.values, heads.prototypes.values), 0),
         within("logits", logits, 1e-4),
         within("class activation map, relative", relativeDifference(mapOn(device), mapOn({})), 1e-4)});
}

bool checkFineTuning(const Model& model, const Photos& photos, const Device& device)
{
    const auto stepOn = [&](const Device& where) {
        FineTuner tuner(model, seenClasses(), {.groups = std::vector<std::int64_t>(attributes)}, where);
        const double loss =
            tuner.step(photos.crops(classes), {0, 1, 2, 3}, {.heads = 1e-4, .backbone = 1e-5}).loss;
        return std::pair(loss, tuner.gradients());
    };
    const auto [expectedLoss, expected] = stepOn({});
    const auto [loss, gradients] = stepOn(device);
    double largest = 0;
    for (const auto& [name, array] : expected) {
        largest = std::max(largest, relativeDifference(gradients.at(name).values, array.values));
    }
    std::cout << "One step of fine-tuning:\n";
    return allOf({within("loss, relative", std::abs((loss / expectedLoss) - 1), 1e-4),
                  within("gradients, relative", largest, 2e-2)});
}

} // namespace apn::test

#include "core/pipeline/training/calibrating.h"

#include "core/domain/threshold.h"
#include "core/network/network.h"

#include <cmath>
#include <format>

namespace apn {

ScoredExample scoreExample(const Example& example, const HeadOutput& output, const ClassTable& classes)
{
    const Explanation explanation = explain(output, classes, {});
    return {.image = example.image,
            .outcome = {.confidence = explanation.confidence(),
                        .correct = explanation.predictedClass() == example.image.classIndex},
            .takenForUnseen = !classes.seen[explanation.predictedClass()]};
}

std::vector<ScoredExample> scoreWithNetwork(const Model& model, const std::vector<Example>& examples,
                                            const Device& device, const Job& job)
{
    constexpr std::size_t batchSize = 8;
    Network network(model.embeddedBackbone, model.preprocessing, model.heads, device);
    std::vector<ScoredExample> scored;
    Progress progress{.stage = stages::calibrating, .total = std::ssize(examples)};
    for (job.advance(progress); progress.done < progress.total; job.advance(progress)) {
        const std::span<const Example> batch = batchAt(examples, progress.done, batchSize);
        const Crops crops = readCrops(batch, model.preprocessing, device);
        const std::vector<HeadOutput> outputs =
            crops.readable.empty() ? std::vector<HeadOutput>() : network.run(crops.readable);
        auto output = outputs.begin();
        for (std::size_t index = 0; index < batch.size(); ++index) {
            if (crops.faults[index].empty()) {
                scored.push_back(scoreExample(batch[index], *output++, model.classes));
            } else {
                job.onNotice(crops.faults[index] + " It is left out.");
            }
        }
        progress.done += std::ssize(batch);
    }
    return scored;
}

std::optional<Calibration> calibrationFrom(std::span<const ScoredExample> scored,
                                           std::span<const std::string> oodNames, double falseRejection)
{
    Calibration calibration{.falseRejection = falseRejection};
    for (const std::string& name : oodNames) {
        calibration.ood.push_back({.name = name});
    }
    for (const auto& [image, outcome, takenForUnseen] : scored) {
        if (image.role == Role::Ood) {
            calibration.ood.at(image.classIndex).confidences.push_back(outcome.confidence);
        } else {
            calibration.heldOut.push_back(outcome);
        }
    }
    std::erase_if(calibration.ood, [](const OodScores& set) { return set.confidences.empty(); });
    const std::optional<double> tau = ScoreDistribution(calibration.heldOut).thresholdFor(falseRejection);
    if (!tau) {
        return std::nullopt;
    }
    calibration.tau = *tau;
    return calibration;
}

std::string tooFewForTau(std::size_t images, double falseRejection)
{
    const bool reachable = falseRejection > 0 && falseRejection < 1;
    return std::format(
        "{} calibration images are too few to set τ for a false-rejection rate of {}{}. The model "
        "gives no OOD verdict until you set τ.",
        images, falseRejection,
        reachable ? std::format(", which takes {}", std::ceil((1 / falseRejection) - 1 - 1e-9)) : "");
}

} // namespace apn

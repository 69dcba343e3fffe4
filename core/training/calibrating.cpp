#include "core/training/calibrating.h"

#include "core/explain/subject.h"
#include "core/images/decode.h"
#include "core/model_files/classifiers.h"
#include "core/network/fitting/reference_fitting.h"
#include "core/stats/separation.h"

#include <cmath>
#include <format>

namespace apn {
namespace {

constexpr std::size_t batchSize = 8;

void widenLevels(Matrix& levels, const ClassifierOutput& output)
{
    const bool first = levels.values.empty();
    if (first) {
        levels = Matrix::zeros(output.attributeScores.size(), AttributeLevelCount);
    }
    for (std::size_t attribute = 0; attribute < levels.rows; ++attribute) {
        const auto widen = [&](AttributeLevel least, AttributeLevel most, float value) {
            levels.at(attribute, least) = first ? value : std::min(levels.at(attribute, least), value);
            levels.at(attribute, most) = first ? value : std::max(levels.at(attribute, most), value);
        };
        widen(LeastScore, MostScore, output.attributeScores[attribute]);
        widen(LeastCosine, MostCosine, std::ranges::max(output.similarities.row(attribute)));
    }
}

CalibrationScores storedImage(const Model& model, const ScoredExample& example)
{
    const Trial& trial = example.trial;
    const std::size_t predicted = trial.predictedClass(model.classes.gamma);
    CalibrationScores image{.confidence = trial.confidence,
                            .correct = example.image.role != Role::Ood && predicted == trial.trueClass,
                            .scores = example.scores};
    image.scores.set(Score::ClassProbability, trial.probabilities[predicted]);
    if (model.recalibration) {
        addChances(image.scores, *model.recalibration, trial, model.classes.gamma);
    }
    return image;
}

} // namespace

OutputSource outputsOfNetwork(const Model& model, const Device& device, const Job& job)
{
    const std::shared_ptr<Classifier> classifier = borrowedClassifier(model, device, job);
    return [classifier, &model, device, job](std::span<const Example> examples, const char* stage,
                                             const auto& visit) {
        Progress progress{.stage = stage, .total = std::ssize(examples)};
        for (job.advance(progress); progress.done < progress.total; job.advance(progress)) {
            const std::span<const Example> batch = batchAt(examples, progress.done, batchSize);
            const Crops crops = readCrops(batch, model.preprocessing, device);
            std::vector<const Example*> readable;
            std::vector<Look> looks;
            for (std::size_t index = 0; index < batch.size(); ++index) {
                if (crops.faults[index].empty()) {
                    readable.push_back(&batch[index]);
                    looks.push_back({.crop = cropGeometry(crops.sizes[index], model.preprocessing)});
                } else {
                    job.onNotice(crops.faults[index] + " It is left out.");
                }
            }
            const auto recrop = [&](std::size_t look, const CropGeometry& crop) {
                return readCrop(readable[look]->image.path, model.preprocessing, crop);
            };
            runLooks(looks, crops.readable, model, recrop, classifier->runner(), Detail::Peaks);
            for (std::size_t index = 0; index < looks.size(); ++index) {
                visit(*readable[index], std::move(looks[index].output));
            }
            progress.done += std::ssize(batch);
        }
    };
}

OutputSource outputsOfTrainer(const HeadTrainer& trainer, const Heads& heads, const Job& job)
{
    return [&trainer, heads, job](std::span<const Example> examples, const char* /*stage*/,
                                  const auto& visit) {
        for (std::size_t first = 0; first < examples.size(); first += batchSize) {
            job.throwIfStopped();
            const std::span<const Example> batch = batchAt(examples, first, batchSize);
            for (std::size_t index = 0; ClassifierOutput& output : trainer.apply(heads, numbersOf(batch))) {
                visit(batch[index++], std::move(output));
            }
        }
    };
}

std::optional<Reference> referenceFrom(std::span<const Example> examples, const OutputSource& outputs)
{
    if (examples.empty()) {
        return std::nullopt;
    }
    Matrix features;
    Matrix levels;
    std::vector<std::int64_t> classes;
    outputs(examples, stages::reference, [&](const Example& example, const ClassifierOutput& output) {
        ++features.rows;
        features.columns = output.embedding.size();
        std::ranges::copy(output.embedding, std::back_inserter(features.values));
        classes.push_back(static_cast<std::int64_t>(example.image.classIndex));
        widenLevels(levels, output);
    });
    std::optional<Reference> reference = fitReference(features, classes);
    if (reference) {
        reference->levels = std::move(levels);
    }
    return reference;
}

std::vector<ScoredExample> scoreExamples(std::span<const Example> examples, const ClassTable& classes,
                                         const std::optional<Reference>& reference,
                                         const OutputSource& outputs)
{
    std::vector<ScoredExample> scored;
    outputs(examples, stages::calibrating, [&](const Example& example, ClassifierOutput output) {
        const Explanation explanation = explain(std::move(output), classes, {}, reference);
        scored.push_back({.image = example.image,
                          .trial = trialOf(explanation, classes, example.image.classIndex),
                          .scores = explanation.scores});
    });
    return scored;
}

std::string recalibrate(Model& model, std::span<const ScoredExample> scored, std::size_t fewest)
{
    std::vector<Trial> trials;
    for (const ScoredExample& example : scored) {
        if (example.image.role != Role::Ood) {
            trials.push_back(example.trial);
        }
    }
    model.recalibration = fitRecalibration(trials, model.classes.gamma, fewest);
    if (!model.recalibration) {
        return std::format("{} held-out images are too few to fit the chance of being right, which needs {}.",
                           trials.size(), fewest);
    }
    if (!model.hasAttributes()) {
        model.recalibration->origin = std::format("{} images", trials.size());
    }
    const bool lacksUnseen =
        model.recalibration->classSets.unseen.empty() && std::ranges::count(model.classes.seen, false) > 0;
    return std::format("The chance of being right ({}) was fitted on {}.{}",
                       infoOf(model.recalibration->best).key, model.recalibration->origin,
                       lacksUnseen ? " It does not hold for images of unseen classes." : "");
}

std::optional<ThresholdData> calibrationFrom(const Model& model, std::span<const ScoredExample> scored,
                                             std::span<const std::string> oodNames, double falseRejection)
{
    ThresholdData calibration{.falseRejection = falseRejection};
    for (const std::string& name : oodNames) {
        calibration.ood.push_back({.name = name});
    }
    for (const ScoredExample& example : scored) {
        if (example.image.role == Role::Ood) {
            calibration.ood.at(example.image.classIndex).images.push_back(storedImage(model, example));
        } else if (example.image.role == Role::Calibration) {
            (example.standsIn ? calibration.standIns : calibration.heldOut)
                .push_back(storedImage(model, example));
        }
    }
    std::erase_if(calibration.ood, [](const OodScores& set) { return set.images.empty(); });
    const std::optional<double> tau = distributionOf(calibration.heldOut).thresholdFor(falseRejection);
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
        reachable ? std::format(", which needs {}", std::ceil((1 / falseRejection) - 1 - 1e-9)) : "");
}

std::vector<std::string> linesAboutTau(const ThresholdData& calibration)
{
    const ScoreDistribution heldOut = distributionOf(calibration.heldOut);
    std::vector lines{
        std::format("τ = {:.4f}. It rejects {:.1f}% of the {} calibration images that it was set on.",
                    calibration.tau, 100 * heldOut.rejectedShare(calibration.tau), heldOut.size())};
    for (const OodScores& set : calibration.ood) {
        const ScoreDistribution ood = distributionOf(set.images);
        lines.push_back(std::format(
            "{}: τ rejects {:.1f}% of {} images; AUROC {:.4f} (in-distribution positive).", set.name,
            100 * ood.rejectedShare(calibration.tau), ood.size(), separation(heldOut, ood).auroc));
    }
    return lines;
}

void recordCalibration(Model& model, std::span<const ScoredExample> scored)
{
    std::vector<ImagePrint> prints;
    std::ranges::transform(scored, std::back_inserter(prints),
                           [](const ScoredExample& example) { return example.image.print; });
    model.record.calibrated.add(prints);
}

} // namespace apn

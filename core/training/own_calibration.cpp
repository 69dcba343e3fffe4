#include "core/training/own_calibration.h"

#include "core/base/error.h"
#include "core/files/fingerprints.h"
#include "core/layouts/open_dataset.h"
#include "core/runs/score_source.h"
#include "core/training/calibrating.h"

#include <format>

namespace apn {
namespace {

bool isWanted(const DatasetImage& image, const Dataset& dataset, std::optional<SplitChoice> split)
{
    // xlsa17's validation images are training images too.
    return split ? isInSplit(image.split, *split)
                 : image.split == Split::None || (!dataset.published && image.split == Split::Validation);
}

/// Adds to `summary` what it leaves out.
std::vector<Example> chosenImages(const Model& model, const CalibrationOptions& options,
                                  std::vector<std::string>& summary, const Job& job)
{
    const Dataset dataset = openDataset(options.dataset, job);
    const ClassJoin join = joinClasses(dataset, model);
    const bool takesTests = options.split.value_or(SplitChoice::Train) != SplitChoice::Train;
    std::vector<Example> examples;
    std::size_t trained = 0;
    std::size_t reserved = 0;
    for (const DatasetImage& image : dataset.images) {
        job.throwIfStopped();
        const std::int32_t index = join.trueClassOf(image);

        if (!isWanted(image, dataset, options.split) || index == noIndex ||
            index >= std::ssize(model.classes.names)) {
            continue;
        }
        ImagePrint print{.content = contentPrint(contentHash(image.path)),
                         .name = namePrint(image.name, dataset.published)};
        if (model.record.trained.contains(print) || (image.copyOfTraining && !model.record.knowsTraining)) {
            ++trained;
        } else if (!takesTests && model.record.reserved.contains(print)) {
            ++reserved;
        } else {
            print.name = dataset.published ? print.name : 0;
            examples.push_back({.image = {.path = image.path,
                                          .classIndex = static_cast<std::size_t>(index),
                                          .role = Role::Calibration,
                                          .print = print}});
        }
    }
    const std::string leftOut =
        trained + reserved == 0
            ? ""
            : std::format("Left out: {} images that trained the model, and {} that it keeps for testing.",
                          trained, reserved);
    if (examples.size() < fewestTrials) {
        throw Error(
            options.dataset.toStdString(),
            std::format(
                "only {} of its images have a class that the model knows and {}, but calibration needs {}",
                examples.size(), options.split ? "did not train it" : "are neither training nor test images",
                fewestTrials),
            leftOut + (leftOut.empty() ? "" : " ") +
                "Give class folders of images that the model was not trained on, or choose some with "
                "--split.");
    }
    if (!leftOut.empty()) {
        summary.push_back(leftOut);
    }
    if (!model.record.knowsTraining) {
        summary.emplace_back("The model cannot tell which images trained it. If any of these did, its τ and "
                             "its chances will be too confident.");
    }
    return evenly(examples, mostHeldOut);
}

} // namespace

CalibrationResult calibrateOn(Model& model, const CalibrationOptions& options, const Job& job)
{
    CalibrationResult result;
    const std::vector<Example> examples = chosenImages(model, options, result.summary, job);
    const std::vector<ScoredExample> scored =
        scoreExamples(examples, model.classes, model.reference, outputsOfNetwork(model, options.device, job));
    result.summary.push_back(recalibrate(model, scored));
    result.refusedImages = examples.size() - scored.size();
    std::optional<ThresholdData> calibration = calibrationFrom(model, scored, {}, options.falseRejection);
    if (!calibration) {
        throw Error(options.dataset.toStdString(),
                    std::format("{} images cannot set τ for a false-rejection rate of {}", scored.size(),
                                options.falseRejection),
                    "The rate must be between 0 and 1, and a rate α needs at least 1/α − 1 images: 19 for a "
                    "rate of 0.05.");
    }
    calibration->origin =
        std::format("{:g}% false rejection on {} {}images of {}", 100 * options.falseRejection, scored.size(),
                    options.split == SplitChoice::Test ? "test " : "", setNameFor(options.dataset));
    // The OOD images are not at hand, so their chances from the former recalibration go.
    calibration->ood = model.calibration.value_or(ThresholdData()).ood;
    for (OodScores& set : calibration->ood) {
        for (CalibrationScores& image : set.images) {
            image.scores.set(Score::Chance, std::nullopt);
            std::ranges::for_each(recalibrations(), [&](Score way) { image.scores.set(way, std::nullopt); });
        }
    }
    result.summary.push_back(
        std::format("τ = {:.4f}, for {}. These images are left out of the model's results from now on.",
                    calibration->tau, calibration->origin));
    model.calibration = std::move(calibration);
    recordCalibration(model, scored);
    return result;
}

} // namespace apn

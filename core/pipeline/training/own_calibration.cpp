#include "core/pipeline/training/own_calibration.h"

#include "core/domain/error.h"
#include "core/pipeline/datasets/open_dataset.h"
#include "core/pipeline/runs/score_source.h"
#include "core/pipeline/training/calibrating.h"

#include <format>

namespace apn {
namespace {

std::vector<Example> chosenImages(const Model& model, const CalibrationOptions& options, const Job& job)
{
    constexpr std::size_t mostImages = 10'000;
    const Dataset dataset = openDataset(options.dataset, job);
    const ClassJoin join = joinClasses(dataset, model);
    // xlsa17's validation images are training images too.
    const bool ownSplit = !dataset.layout.ends_with("xlsa17 split");
    std::vector<Example> examples;
    for (const DatasetImage& image : dataset.images) {
        const std::int32_t index = join.trueClassOf(image);
        const bool wanted =
            options.split ? isInSplit(image.split, *options.split)
                          : image.split == Split::None || (ownSplit && image.split == Split::Validation);
        if (wanted && index != noIndex && index < std::ssize(model.classes.names)) {
            examples.push_back({.image = {.path = image.path,
                                          .classIndex = static_cast<std::size_t>(index),
                                          .role = Role::Calibration}});
        }
    }
    if (examples.size() < fewestTrials) {
        throw Error(
            options.dataset.toStdString(),
            std::format("{} of its images have a class that the model knows{}, and it takes {}",
                        examples.size(), options.split ? "" : " and are neither training nor test images",
                        fewestTrials),
            "Give class folders of images that the model was not trained on, or choose some with --split.");
    }
    return evenly(examples, mostImages);
}

} // namespace

CalibrationResult calibrateOn(Model& model, const CalibrationOptions& options, const Job& job)
{
    const std::vector<Example> examples = chosenImages(model, options, job);
    const std::vector<ScoredExample> scored =
        scoreExamples(examples, model.classes, model.reference, outputsOfNetwork(model, options.device, job));
    CalibrationResult result{.summary = {recalibrate(model, scored)},
                             .refusedImages = examples.size() - scored.size()};
    std::optional<Calibration> calibration = calibrationFrom(model, scored, {}, options.falseRejection);
    if (!calibration) {
        throw Error(options.dataset.toStdString(),
                    std::format("{} images cannot set τ for a false-rejection rate of {}", scored.size(),
                                options.falseRejection),
                    "A rate α, above 0 and below 1, needs at least 1/α − 1 images.");
    }
    calibration->origin =
        std::format("{:g}% false rejection on {} {}images of {}", 100 * options.falseRejection, scored.size(),
                    options.split == SplitChoice::Test ? "test " : "", setNameFor(options.dataset));
    // The OOD images are not at hand, so their chances from the former recalibration go.
    calibration->ood = model.calibration.value_or(Calibration()).ood;
    for (OodScores& set : calibration->ood) {
        for (StoredImage& image : set.images) {
            image.scores.set(Score::Chance, std::nullopt);
            std::ranges::for_each(recalibrations(), [&](Score way) { image.scores.set(way, std::nullopt); });
        }
    }
    result.summary.push_back(std::format("τ = {:.4f}, for {}. Report on other images than these.",
                                         calibration->tau, calibration->origin));
    model.calibration = std::move(calibration);
    return result;
}

} // namespace apn

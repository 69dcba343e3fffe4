#include "core/importing/import_calibration.h"

#include "core/files/fingerprints.h"
#include "core/training/calibrating.h"

#include <algorithm>
#include <format>

namespace apn {
namespace {

constexpr std::size_t mostCalibrated = 500;

/// xlsa17's validation images are part of what the published models were trained on. A user's are not.
bool isForTraining(const DatasetImage& image, const Dataset& dataset)
{
    return image.split == Split::Train || (image.split == Split::Validation && dataset.published);
}

Example exampleOf(const DatasetImage& image, const Dataset& dataset)
{
    return {.image = {.path = image.path,
                      .classIndex = image.classIndex,
                      .role = Role::Calibration,
                      .print = {.name = dataset.published ? namePrint(image.name, true) : 0}}};
}

std::vector<Example> trainingImages(const Dataset& dataset)
{
    std::vector<Example> training;
    for (const DatasetImage& image : dataset.images) {
        if (isForTraining(image, dataset)) {
            training.push_back(exampleOf(image, dataset));
        }
    }
    return training;
}

/// The validation images, or else the part of the test images that is set aside.
std::vector<Example> heldOutImages(const Dataset& dataset, Split split, const ImageRecord& record,
                                   const Job& job)
{
    std::vector<Example> pool;
    for (const DatasetImage& image : dataset.images) {
        if (image.split == split) {
            pool.push_back(exampleOf(image, dataset));
        }
    }
    const std::size_t share = split == Split::Test
                                  ? std::min(std::max(pool.size() / 5, fewestTrials), pool.size() / 2)
                                  : pool.size();
    std::vector<Example> chosen = evenly(pool, std::min(share, mostCalibrated));
    for (Example& example : chosen) {
        job.throwIfStopped();
        example.image.print.content = contentPrint(contentHash(example.image.path));
    }
    return select(chosen, [&](const PlannedImage& image) { return !record.trained.contains(image.print); });
}

} // namespace

ImageRecord recordOfTraining(const Dataset& dataset, const Job& job)
{
    std::vector<ImagePrint> prints;
    Progress progress{.stage = "Noting the training images", .total = std::ssize(dataset.images)};
    for (const std::vector<DatasetImage>* images : {&dataset.absent, &dataset.images}) {
        for (const DatasetImage& image : *images) {
            if (isForTraining(image, dataset)) {
                prints.push_back({.content = contentPrint(contentHash(image.path)),
                                  .name = exampleOf(image, dataset).image.print.name});
            }
            if (images == &dataset.images) {
                ++progress.done;
                job.advance(progress);
            }
        }
    }
    ImageRecord record{.knowsTraining = true};
    record.trained.add(prints);
    return record;
}

std::optional<Pooling> likelyPooling(Model model, const Dataset& dataset, const Device& device,
                                     const Job& job)
{
    constexpr std::size_t mostTried = 200;
    const std::vector<Example> examples = evenly(trainingImages(dataset), mostTried);
    const auto rightWith = [&](Pooling pooling) {
        model.heads.pooling = pooling;
        return std::ranges::count_if(
            scoreExamples(examples, model.classes, {}, outputsOfNetwork(model, device, {.stop = job.stop})),
            [](const ScoredExample& example) {
                return example.trial.predictedClass(0) == example.trial.trueClass;
            });
    };
    const auto lead = rightWith(Pooling::Average) - rightWith(Pooling::Maximum);
    if (lead == 0) {
        return std::nullopt;
    }
    return lead > 0 ? Pooling::Average : Pooling::Maximum;
}

void calibrateImport(const DescribedDataset& described, const ImportOptions& options, ImportResult& result,
                     const Job& job)
{
    constexpr std::size_t mostSummarised = 1000;
    const Dataset& dataset = described.dataset;
    Model& model = result.model;

    const OutputSource outputs = outputsOfNetwork(model, options.device, job);
    model.reference = referenceFrom(evenly(trainingImages(dataset), mostSummarised), outputs);

    const bool validated =
        !dataset.published && std::ranges::count(dataset.images, Split::Validation, &DatasetImage::split) > 0;
    const std::vector<Example> examples =
        model.record.knowsTraining
            ? heldOutImages(dataset, validated ? Split::Validation : Split::Test, model.record, job)
            : std::vector<Example>();
    if (examples.empty()) {
        result.summary.emplace_back(
            "Any image of this dataset may have trained the checkpoint, so the "
            "model has no τ "
            "and no chance of being right. apnscope calibrate fits both on other images.");
        return;
    }
    const std::vector<ScoredExample> scored =
        scoreExamples(examples, model.classes, model.reference, outputs);
    result.refusedImages = examples.size() - scored.size();
    if (!ScoreDistribution(std::vector<double>(scored.size())).thresholdFor(options.falseRejection)) {
        result.summary.push_back(tooFewForTau(scored.size(), options.falseRejection));
        return;
    }
    result.summary.push_back(recalibrate(model, scored));
    model.calibration = calibrationFrom(model, scored, {}, options.falseRejection);
    recordCalibration(model, scored);
    result.summary.push_back(std::format(
        "τ = {:.4f}, set to reject {:g}% of {} images of the dataset's {}", model.tau().value_or(0),
        100 * options.falseRejection, scored.size(),
        validated ? "validation split."
                  : std::format("{} test images. They are set aside, and left out of the model's results.",
                                std::ranges::count(dataset.images, Split::Test, &DatasetImage::split))));
}

} // namespace apn

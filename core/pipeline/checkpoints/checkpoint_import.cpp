#include "core/pipeline/checkpoints/checkpoint_import.h"

#include "core/domain/error.h"
#include "core/pipeline/checkpoints/published_weights.h"
#include "core/pipeline/checkpoints/weights_file.h"
#include "core/pipeline/datasets/described_dataset.h"
#include "core/pipeline/models/presets.h"
#include "core/pipeline/training/calibrating.h"

#include <algorithm>
#include <format>

namespace apn {
namespace {

PublishedWeights readCheckpoint(const QString& path, const Job& job)
{
    try {
        return fromPublishedNames(readWeights(path, job));
    } catch (const Error& error) {
        throw error.inFile(path.toStdString());
    }
}

void applySettings(const ImportOptions& options, const Preset* preset, ImportResult& result)
{
    Model& model = result.model;
    model.heads.pooling = options.pooling.value_or(preset != nullptr ? preset->pooling : Pooling::Maximum);
    model.classes.gamma = options.gamma.value_or(preset != nullptr ? preset->gamma : 0);
    result.summary.push_back(std::format(
        "{}: {} pooling, γ = {}.", preset != nullptr ? "Preset " + std::string(preset->name) : "No preset",
        nameOf(model.heads.pooling), model.classes.gamma));
    if (preset == nullptr && !(options.pooling && options.gamma)) {
        result.summary.emplace_back(
            "A checkpoint holds neither its pooling nor its γ, and what was not given is "
            "assumed. Both decide the class: set them as the model was trained and tested.");
    }
}

/// A published model's seen classes and A are those of xlsa17, and any others give other classes.
void compareWithPreset(const DescribedDataset& described, const Preset* preset, ImportResult& result)
{
    if (!described.hasXlsaAttributes) {
        result.summary.emplace_back(
            "A is each class's attribute values at unit length, as the dataset has no att "
            "from xlsa17.");
    }
    const auto seen = static_cast<std::size_t>(std::ranges::count(described.seen, true));
    if (preset != nullptr &&
        (!described.dataset.layout.ends_with("xlsa17 split") || seen != preset->seenClasses ||
         described.seen.size() != seen + preset->unseenClasses)) {
        result.summary.push_back(std::format("The published {} model has the {} seen and {} unseen classes "
                                             "of xlsa17's split, and this dataset does "
                                             "not give those. Its classes will differ from the paper's.",
                                             preset->name, preset->seenClasses, preset->unseenClasses));
    }
}

void calibrate(const DescribedDataset& described, const ImportOptions& options, ImportResult& result,
               const Job& job)
{
    constexpr std::size_t mostCalibrated = 500;
    constexpr std::size_t mostSummarised = 1000;
    // xlsa17's validation images are part of what the published models were trained on. A user's are not.
    const bool heldOut =
        !described.attributeTable.isEmpty() &&
        std::ranges::count(described.dataset.images, Split::Validation, &DatasetImage::split) > 0;
    std::vector<Example> pool;
    std::vector<Example> training;
    for (const DatasetImage& image : described.dataset.images) {
        const Example example{
            .image = {.path = image.path, .classIndex = image.classIndex, .role = Role::Calibration}};
        if (isTrainable(image.split)) {
            (heldOut && image.split == Split::Train ? training : pool).push_back(example);
        }
    }
    const std::vector<Example> examples = evenly(pool, mostCalibrated);
    // A calibration image in the reference would be its own nearest neighbour.
    std::ranges::copy_if(heldOut ? std::span<const Example>() : std::span<const Example>(pool),
                         std::back_inserter(training), [&](const Example& other) {
                             return std::ranges::none_of(examples, [&](const Example& one) {
                                 return one.image.path == other.image.path;
                             });
                         });
    const OutputSource outputs = outputsOfNetwork(result.model, options.device, job);
    result.model.reference = referenceFrom(evenly(training, mostSummarised), outputs);
    const std::vector<ScoredExample> scored =
        scoreExamples(examples, result.model.classes, result.model.reference, outputs);
    result.refusedImages = examples.size() - scored.size();
    result.summary.push_back(heldOut
                                 ? recalibrate(result.model, scored)
                                 : "The chance that a class is right cannot be fitted on training images. "
                                   "apnscope calibrate fits it on others.");
    std::optional<Calibration>& calibration = result.model.calibration;
    calibration = calibrationFrom(result.model, scored, {}, options.falseRejection);
    if (!calibration) {
        result.summary.push_back(tooFewForTau(scored.size(), options.falseRejection));
        return;
    }
    const std::string images = std::format("{} images of the dataset's {} split", scored.size(),
                                           heldOut ? "validation" : "training");
    result.summary.push_back(std::format("τ = {:.4f}, set to reject {:g}% of {}. No test image was read.",
                                         calibration->tau, 100 * options.falseRejection, images));
    if (!heldOut) {
        calibration->origin = std::format("{:g}% false rejection on {}, which it was probably trained on",
                                          100 * options.falseRejection, images);
        result.summary.emplace_back(
            "The checkpoint was probably trained on those images, as the published ones "
            "were. Expect τ to reject more of new images, and their accuracy to be lower.");
    }
}

} // namespace

ImportResult importCheckpoint(const ImportOptions& options, const Job& job)
{
    if (const double gamma = options.gamma.value_or(0); !(gamma >= 0) || gamma > 1) {
        throw Error({}, "γ is not between 0 and 1");
    }
    PublishedWeights weights = readCheckpoint(options.checkpoint, job);
    job.throwIfStopped();
    const std::size_t attributes = weights.heads.prototypes.rows;
    const Preset* preset = findPreset(options.preset, attributes);
    if (preset != nullptr && preset->attributes != attributes) {
        throw Error(options.checkpoint.toStdString(),
                    std::format("the checkpoint has {} attributes, but the preset {} has {}", attributes,
                                preset->name, preset->attributes));
    }
    const DescribedDataset described = readDescribedDataset(options.dataset, options.attributeTable, job);
    const Dataset& dataset = described.dataset;
    if (dataset.attributeNames.size() != attributes) {
        throw Error(options.dataset.toStdString(),
                    std::format("the dataset has {} attributes, but the checkpoint has {}",
                                dataset.attributeNames.size(), attributes),
                    "Name the dataset that the checkpoint was trained on.");
    }

    ImportResult result{
        .model = {.name = options.name,
                  .attributeNames = dataset.attributeNames,
                  .heads = std::move(weights.heads),
                  .classes = {.names = dataset.classNames,
                              .attributes = described.classAttributes,
                              .seen = described.seen,
                              .traits = traitsFrom(dataset.attributeValues)},
                  .embeddedBackbone = std::move(weights.backbone)},
        .summary = {
            std::format("Imported a ResNet-{} with {} attributes, for {} seen and {} unseen classes ({}).",
                        weights.depth, attributes, std::ranges::count(described.seen, true),
                        std::ranges::count(described.seen, false), dataset.layout)}};
    if (std::ranges::count(std::array<std::size_t, 5>{18, 34, 50, 101, 152}, weights.depth) == 0) {
        result.summary.emplace_back(
            "No standard ResNet has that depth. Check that the file lacks no whole block.");
    }
    applySettings(options, preset, result);
    compareWithPreset(described, preset, result);
    if (options.calibrate) {
        calibrate(described, options, result, job);
    } else {
        result.summary.emplace_back("Not calibrated: the model gives no OOD verdict until you set τ.");
    }
    return result;
}

} // namespace apn

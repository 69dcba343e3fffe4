#include "core/importing/checkpoint_import.h"

#include "core/base/error.h"
#include "core/importing/import_calibration.h"
#include "core/importing/published_weights.h"
#include "core/layouts/described_dataset.h"
#include "core/model_files/presets.h"

#include <algorithm>
#include <format>

namespace apn {
namespace {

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
            "A checkpoint does not record its pooling or its γ, so any value that you did not give is "
            "assumed. Both affect the predicted class, so set them to the values that the model was trained "
            "and tested with.");
    }
}

/// A published model's seen classes and A are those of xlsa17, and any others give other classes.
void compareWithPreset(const DescribedDataset& described, const Preset* preset, ImportResult& result)
{
    if (!described.hasXlsaAttributes) {
        result.summary.emplace_back("Each class is described by its attribute values, scaled to unit length, "
                                    "because the dataset has no att matrix "
                                    "from xlsa17.");
    }
    const auto seen = static_cast<std::size_t>(std::ranges::count(described.seen, true));
    if (preset != nullptr && (!described.dataset.hasXlsaSplit || seen != preset->seenClasses ||
                              described.seen.size() != seen + preset->unseenClasses)) {
        result.summary.push_back(std::format("The published {} model has the {} seen and {} unseen classes "
                                             "of xlsa17's split, and this dataset does "
                                             "not give those. Its classes will differ from the paper's.",
                                             preset->name, preset->seenClasses, preset->unseenClasses));
    }
}

} // namespace

ImportResult importCheckpoint(PublishedWeights weights, const ImportOptions& options, const Job& job)
{
    if (const double gamma = options.gamma.value_or(0); !(gamma >= 0) || gamma > 1) {
        throw Error({}, "γ is not between 0 and 1");
    }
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
            "No standard ResNet has that depth. Check whether a whole block is missing from the file.");
    }
    ImportOptions settled = options;
    if (preset == nullptr && !options.pooling) {
        settled.pooling = likelyPooling(result.model, dataset, options.device, job);
        if (settled.pooling) {
            result.summary.emplace_back(
                "Both poolings were tried, and this one classified more of the training images correctly.");
        }
    }
    applySettings(settled, preset, result);
    compareWithPreset(described, preset, result);
    // A published checkpoint was trained on xlsa17's split, which has a part of any other split's test
    // images.
    if (preset == nullptr || !dataset.published || dataset.hasXlsaSplit) {
        result.model.record = recordOfTraining(dataset, job);
    } else {
        result.summary.emplace_back(
            "Without xlsa17's att_splits.mat, the model cannot tell which images trained it.");
    }
    if (options.calibrate) {
        calibrateImport(described, options, result, job);
    } else {
        result.summary.emplace_back("Not calibrated: the model gives no OOD verdict until you set τ.");
    }
    return result;
}

} // namespace apn

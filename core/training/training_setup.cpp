#include "core/training/training_setup.h"

#include "core/datasets/archive_cache.h"
#include "core/datasets/name_matching.h"
#include "core/files/fingerprints.h"
#include "core/files/image_files.h"
#include "core/layouts/described_dataset.h"
#include "core/layouts/part_points.h"
#include "core/stats/threshold.h"
#include "core/training/attribute_groups.h"
#include "core/training/calibrating.h"
#include "core/training/discovery.h"
#include "core/training/training_state.h"

#include <QCryptographicHash>
#include <QDir>
#include <QTimeZone>

#include <format>
#include <ranges>

namespace apn {
namespace {

/// A part of a published dataset can be trained on, but not one that only seems to be a part.
void requireReachable(const Dataset& dataset)
{
    const auto isHidden = [](const DatasetImage& image) {
        return isTrainable(image.split) && isOutOfReach(image.path);
    };
    const auto hidden = std::ranges::find_if(dataset.absent, isHidden);
    if (hidden != dataset.absent.end() || !dataset.unreadableFolders.isEmpty()) {
        throw unreachableError(hidden != dataset.absent.end() ? QFileInfo(hidden->path).path()
                                                              : dataset.unreadableFolders.front());
    }
}

/// Takes out the excluded images, and notes the relabelled ones.
void settleEdits(std::vector<Dataset>& datasets, TrainingSetup& setup, const Job& job)
{
    EditCounts& counts = setup.edits;
    for (Dataset& dataset : datasets) {
        for (const DatasetImage& image : dataset.images) {
            counts.add(image.edit);
            if (image.edit == Edit::Relabelled) {
                setup.relabelled.push_back({.content = contentPrint(contentHash(image.path))});
            }
        }
        std::erase_if(dataset.images, [](const DatasetImage& image) { return image.edit == Edit::Excluded; });
    }
    if (counts.changeFigures()) {
        job.onNotice("The labels are edited: " + counts.text() + ".");
    }
}

void thinHeldOut(TrainingPlan& plan, const Job& job)
{
    constexpr std::size_t fewestOfOodSet = 1000;
    const std::size_t all = plan.images.size();
    thinRole(plan.images, Role::Validation, mostHeldOut, 2);
    thinRole(plan.images, Role::Calibration, mostHeldOut, 2);
    thinRole(plan.images, Role::Ood, mostHeldOut, fewestOfOodSet);
    if (plan.images.size() < all) {
        job.onNotice(std::format("About {} images each are enough for validation, for calibration and as OOD "
                                 "images, so {} are not used.",
                                 mostHeldOut, all - plan.images.size()));
    }
}

void readDatasets(const TrainingOptions& options, const HoldOut& rules, TrainingSetup& setup, const Job& job)
{
    if (options.datasets.isEmpty()) {
        throw Error({}, "no dataset was named");
    }
    const bool discovers = options.discover || (options.attributeTable.isEmpty() &&
                                                !hasAttributes(options.datasets.front(), job));
    if (discovers && (options.fineTune || options.recipe == Recipe::Published || options.gamma)) {
        throw Error(
            options.datasets.front().toStdString(),
            "fine-tuning and γ need a table of attributes, and there is none",
            "Name one with --attributes, or leave those options out to have the prototypes discovered.");
    }
    std::vector<Dataset> datasets;
    std::size_t edited = 0;
    for (const QString& folder : options.datasets) {
        DescribedDataset described = discovers ? DescribedDataset{.dataset = readLabelledDataset(folder, job)}
                                               : readDescribedDataset(folder, options.attributeTable, job);
        if (datasets.empty()) {
            setup.preview.layout = described.dataset.layout;
            setup.preview.attributeTable = described.attributeTable;
            setup.publishedAttributes = std::move(described.classAttributes);
        }
        requireReachable(described.dataset);
        edited += applyEdits(described.dataset, options.edits);
        datasets.push_back(std::move(described.dataset));
    }
    options.edits.reportApplied(edited, job);
    settleEdits(datasets, setup, job);
    setup.plan = planTraining(
        datasets,
        {.seed = options.seed,
         .ownData = discovers ? !datasets.front().published : !setup.preview.attributeTable.isEmpty(),
         .setsAsideTestImages = rules.setsAsideTestImages,
         .setsAsideValidation = !discovers,
         .joinsNearCopies = rules.joinsNearCopies},
        job);
    if (discovers) {
        fitPlanToDiscovery(setup.plan, job);
    }
    if (setup.plan.classNames.size() != setup.publishedAttributes.columns) {
        setup.publishedAttributes = withUnitColumns(setup.plan.attributeValues);
    }
    for (const QString& path : options.oodFolders) {
        const QString folder = unpacked(path, job);
        const QStringList all = imagesUnder(folder, job);
        settleSampleDepth(all, job);
        for (qsizetype index = 0; index < all.size(); index += 2) {
            setup.plan.images.push_back(
                {.path = all[index], .classIndex = setup.oodNames.size(), .role = Role::Ood});
        }
        setup.oodNames.push_back(QDir(QDir(folder).absolutePath()).dirName().toStdString());
    }
}

void warnAboutTwins(const TrainingPlan& plan, const Job& job)
{
    const Matrix directions = withUnitColumns(plan.attributeValues);
    std::map<std::vector<float>, std::size_t> first;
    std::vector<std::string> twins;
    for (std::size_t index = 0; index < directions.columns; ++index) {
        std::vector<float> column(directions.rows);
        std::ranges::generate(column,
                              [&, row = std::size_t{0}]() mutable { return directions.at(row++, index); });
        if (const auto [entry, isNew] = first.emplace(column, index); !isNew) {
            twins.push_back(plan.classNames[entry->second] + " and " + plan.classNames[index]);
        }
    }
    if (!twins.empty()) {
        job.onNotice("These classes have the same attributes, so the model cannot tell them apart: " +
                     listed(twins) + ".");
    }
}

void countImages(const TrainingOptions& options, TrainingSetup& setup, const Job& job)
{
    const TrainingPlan& plan = setup.plan;
    TrainingPreview& preview = setup.preview;
    const auto count = [&](Role role) { return std::ranges::count(plan.images, role, &PlannedImage::role); };
    preview.trainingImages = count(Role::Training);
    preview.validationImages = count(Role::Validation);
    preview.calibrationImages = count(Role::Calibration);
    preview.testImages = plan.testImages.size();
    preview.attributeNames = plan.attributeNames;

    std::vector<bool> seen(plan.classNames.size());
    std::vector<bool> calibrated(seen.size());
    for (const PlannedImage& image : plan.images) {
        if (image.role == Role::Training || image.role == Role::Calibration) {
            (image.role == Role::Training ? seen : calibrated)[image.classIndex] = true;
        }
    }
    requireTwoClasses(seen, options);
    std::vector<std::string> scarce;
    for (std::size_t index = 0; index < seen.size(); ++index) {
        (seen[index] ? preview.seenClasses : preview.unseenClasses).push_back(plan.classNames[index]);
        if (seen[index] && !calibrated[index] && options.datasets.size() == 1) {
            scarce.push_back(plan.classNames[index]);
        }
    }
    if (plan.attributeNames.empty()) {
        return; // discovery makes up for few held-out images
    }
    if (!scarce.empty()) {
        job.onNotice("With fewer than 5 training images, these classes have too few to hold any out: " +
                     listed(scarce) + ".");
    }
    if (!ScoreDistribution(std::vector<double>(preview.calibrationImages))
             .thresholdFor(options.falseRejection)) {
        job.onNotice(tooFewForTau(preview.calibrationImages, options.falseRejection) +
                     " A fifth of each class's images is held out for calibration.");
    }
}

void countPartPoints(TrainingSetup& setup, const Job& job)
{
    const TrainingPlan& plan = setup.plan;
    std::vector<bool> described(plan.partNames.size());
    for (const std::size_t part : matchParts(plan.attributeNames, plan.partNames) | std::views::join) {
        described[part] = true;
    }
    setup.preview.imagesWithParts = std::ranges::count_if(plan.images, [&](const PlannedImage& image) {
        return image.role == Role::Training && std::ranges::any_of(image.points, [&](const PartPoint& point) {
                   return described[point.part];
               });
    });
    if (!plan.partNames.empty() && std::ranges::count(described, true) == 0) {
        job.onNotice("No attribute's name has the name of a part (" + listed(plan.partNames) +
                     "), so the part points are not used.");
    }
}

TuningRecipe chooseRecipe(const TrainingOptions& options, const TrainingPlan& plan, const Job& job)
{
    const bool published = options.recipe == Recipe::Published;
    const Preset* preset = published ? findPreset(options.preset, plan.attributeNames.size()) : nullptr;
    if (published && preset == nullptr) {
        throw Error(
            {},
            std::format("no preset of the published recipe has {} attributes", plan.attributeNames.size()),
            "Choose a preset for the learning rates: --preset cub, awa2 or sun.");
    }
    TuningRecipe recipe = tuningRecipe(preset, attributeGroups(plan.attributeNames, options.groupsTable));
    recipe.epochs = options.epochs > 0 ? options.epochs : recipe.epochs;
    recipe.batchSize = options.batchSize > 0 ? options.batchSize : recipe.batchSize;
    if (preset != nullptr && !preset->grouped) {
        if (!options.groupsTable.isEmpty()) {
            job.onNotice(
                std::format("The preset {} takes its norms over all attributes, so the groups are not used.",
                            preset->name));
        }
    } else if (std::ranges::max(recipe.objective.groups) == 0) {
        job.onNotice("All attributes are in one group, so the loss that separates groups has no effect. Name "
                     "them as group::attribute, "
                     "or give a table of groups.");
    }
    if (preset != nullptr && recipe.epochs <= preset->warmUpEpochs) {
        job.onNotice(std::format("The first {} epochs are the warm-up, so {} will not train the backbone.",
                                 preset->warmUpEpochs, recipe.epochs));
    }
    if (!options.device.cudaIndex) {
        job.onNotice("Fine-tuning on the CPU is slow: it is meant for a GPU.");
    }
    return recipe;
}

std::vector<std::string> stagesOf(const TrainingOptions& options, const TrainingSetup& setup)
{
    if (options.recipe == Recipe::Published) {
        return {stages::checking, stages::fineTuning, stages::reference, stages::calibrating};
    }
    std::vector<std::string> names{stages::features, stages::prototypes, stages::classHead};
    if (!setup.preview.unseenClasses.empty()) {
        names.emplace_back(stages::standIns);
    }
    if (setup.tuning) {
        names.insert(names.end(), {stages::fineTuning, stages::reference, stages::calibrating});
    }
    return names;
}

std::string fingerprintOf(const TrainingOptions& options, const TrainingSetup& setup, const Job& job)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    const auto addFile = [&](const QString& path) {
        const QFileInfo file(path);
        hash.addData(std::format("{} {} {}\n", file.canonicalFilePath().toStdString(), file.size(),
                                 file.lastModified(QTimeZone::UTC).toMSecsSinceEpoch()));
    };
    hash.addData(std::format("{} {}\n", options.seed, setup.plan.attributeNames.size()));
    for (const std::string& name : setup.plan.attributeNames) {
        hash.addData(name + '\n'); // they say which part each attribute describes
    }
    hash.addData(std::as_bytes(std::span(setup.plan.attributeValues.values)));
    if (QFileInfo::exists(options.backbone)) {
        addFile(options.backbone);
    } else {
        hash.addData(options.chosenBackbone().toUtf8());
    }
    if (const std::optional<TuningRecipe>& recipe = setup.tuning) {
        hash.addData(std::format("{} {} {}\n", recipe->preset != nullptr ? recipe->preset->name : "",
                                 recipe->epochs, recipe->batchSize));
        hash.addData(std::as_bytes(std::span(recipe->objective.groups)));
        hash.addData(std::as_bytes(std::span(setup.publishedAttributes.values)));
    }
    for (const PlannedImage& image : setup.plan.images) {
        job.throwIfStopped();
        hash.addData(std::format("{} {} ", image.classIndex, static_cast<int>(image.role)));
        addFile(image.path);
        if (const int bits = sampleDepthOf(image.path); bits > 0) {
            hash.addData(std::format("{} bits ", bits));
        }
        for (const auto& [part, at] : image.points) {
            hash.addData(std::format("{} {} {} ", setup.plan.partNames[part], at.x, at.y));
        }
    }
    return hash.result().toHex().toStdString();
}

TrainingSetup setUp(const TrainingOptions& options, const HoldOut& rules, const Job& job)
{
    TrainingSetup setup;
    Job noting = job;
    noting.onNotice = [&](const std::string& notice) {
        setup.preview.warnings.push_back(notice);
        job.onNotice(notice);
    };
    readDatasets(options, rules, setup, noting);
    if (rules.thinsHeldOut) {
        thinHeldOut(setup.plan, noting);
    }
    countImages(options, setup, noting);
    if (setup.plan.attributeNames.empty()) {
        setup.preview.stages = {stages::features, stages::discovery, stages::calibrating};
        return setup;
    }
    warnAboutTwins(setup.plan, noting);
    if (options.recipe != Recipe::Published) {
        countPartPoints(setup, noting);
    }
    if (options.fineTune || options.recipe == Recipe::Published) {
        setup.tuning = chooseRecipe(options, setup.plan, noting);
    }
    setup.fingerprint = fingerprintOf(options, setup, job);
    setup.preview.stages = stagesOf(options, setup);
    setup.preview.saved = savedTraining(options.statePath, setup.fingerprint);
    return setup;
}

} // namespace

TrainingSetup setUpTraining(const TrainingOptions& options, const Job& job)
{
    TrainingSetup setup = setUp(options, {}, job);
    if (setup.preview.saved != SavedTraining::Other || options.restart) {
        return setup;
    }
    // A state of version 2 may have been saved with an earlier hold-out, which its heads have learned by.
    const std::array<std::pair<HoldOut, const char*>, 3> earlierRules{
        {{{.thinsHeldOut = false},
          "The saved training uses all of its held-out images. Restart it if that takes too much memory."},
         {{.joinsNearCopies = false, .thinsHeldOut = false},
          "The saved training has near copies on both sides of its hold-out. Restart it to keep them "
          "together."},
         {{.setsAsideTestImages = false, .joinsNearCopies = false, .thinsHeldOut = false},
          "The saved training has set no images aside for testing. Restart it to have some."}}};
    for (const auto& [rules, warning] : earlierRules) {
        TrainingSetup earlier = setUp(options, rules, {.stop = job.stop});
        if (earlier.preview.saved == SavedTraining::Resumable) {
            job.onNotice(earlier.preview.warnings.emplace_back(warning));
            return earlier;
        }
    }
    return setup;
}

void requireTwoClasses(const std::vector<bool>& seen, const TrainingOptions& options)
{
    if (std::ranges::count(seen, true) < 2) {
        throw Error(options.datasets.front().toStdString(),
                    "fewer than two classes have readable training images",
                    "Check that the images are in place.");
    }
}

TrainingPreview previewTraining(const TrainingOptions& options, const Job& job)
{
    return setUpTraining(options, job).preview;
}

std::string TrainingPreview::text() const
{
    const std::string testing = testImages > 0 ? std::format("; {} are kept for testing", testImages) : "";
    if (attributeNames.empty()) {
        return std::format("{}: {} classes, whose prototypes are discovered in their images. {} images for "
                           "training, and {} for calibration{}.",
                           layout, seenClasses.size(), trainingImages, calibrationImages, testing);
    }
    return std::format(
        "{}: {} seen classes and {} unseen, with {} attributes. {} images for training{}, {}{}.", layout,
        seenClasses.size(), unseenClasses.size(), attributeNames.size(), trainingImages,
        imagesWithParts > 0 ? std::format(" ({} with part points)", imagesWithParts) : "",
        validationImages > 0
            ? std::format("{} for validation and {} for calibration", validationImages, calibrationImages)
            : std::format("and {} for validation and calibration", calibrationImages),
        testing);
}

} // namespace apn

#include "core/datasets/name_matching.h"
#include "core/files/fingerprints.h"
#include "core/training/training_stages.h"

#include <format>
#include <map>

namespace apn {
namespace {

constexpr std::size_t imagesPerEntry = 8;
constexpr const char* featuresName = "features";

std::string featuresEntry(std::size_t firstImage)
{
    return std::format("images-{}", firstImage);
}

/// Gives the trainer a batch from the state or else from the files, and returns each image's fault and size.
Crops feed(Training& training, HeadTrainer* trainer, const std::string& name, std::span<const Example> batch)
{
    if (std::optional<StateEntry> saved = training.state.load(name)) {
        const std::int64_t readable = std::ranges::count(saved->faults, std::string());
        const Array& features = saved->tensors[featuresName];
        const bool hasFeatures = trainer != nullptr && readable > 0;
        if (saved->faults.size() != batch.size() || saved->sizes.size() != batch.size() ||
            (hasFeatures && (features.shape.size() != 4 || features.shape.front() != readable))) {
            throw training.state.damaged();
        }
        if (hasFeatures) {
            trainer->addFeatures(features);
        }
        return {.faults = saved->faults, .sizes = saved->sizes};
    }
    Crops crops = readCrops(batch, training.result.model.preprocessing, training.options.device);
    StateEntry entry{.faults = crops.faults, .sizes = crops.sizes};
    if (trainer != nullptr && !crops.readable.empty()) {
        entry.tensors[featuresName] = trainer->addImages(crops.readable);
    }
    training.state.save(name, std::move(entry), Precision::Half);
    return crops;
}

/// A head from the state, or else from `fit`, which is given the callback for its curve.
Matrix fittedOnce(Training& training, const std::string& name, const CurveCallback& onPoint, const auto& fit)
{
    if (std::optional<StateEntry> saved = training.state.load(name)) {
        Array& head = saved->tensors[name];
        const std::size_t rows = training.setup.plan.attributeNames.size();
        if (head.shape.size() != 2 || std::cmp_not_equal(head.shape.front(), rows)) {
            throw training.state.damaged();
        }
        std::ranges::for_each(saved->curve, onPoint);
        return {.rows = rows, .columns = head.values.size() / rows, .values = std::move(head.values)};
    }
    StateEntry entry;
    Matrix head = fit([&](const CurvePoint& point) { onPoint(entry.curve.emplace_back(point)); });
    entry.tensors[name] = {
        .shape = {static_cast<std::int64_t>(head.rows), static_cast<std::int64_t>(head.columns)},
        .values = head.values};
    training.state.save(name, std::move(entry));
    return head;
}

/// A class whose images cannot be read must not pass for one that is known by its attributes alone.
void requireEveryClass(const Training& training)
{
    const ClassTable& classes = training.result.model.classes;
    std::vector<std::string> lost;
    for (const PlannedImage& image : training.setup.plan.images) {
        if (image.role == Role::Training && !classes.seen[image.classIndex] &&
            std::ranges::count(lost, classes.names[image.classIndex]) == 0) {
            lost.push_back(classes.names[image.classIndex]);
        }
    }
    if (!lost.empty()) {
        throw Error(training.options.datasets.front().toStdString(),
                    "no training image of these classes can be read: " + listed(lost),
                    "Make them readable and add --restart, or remove their folders.");
    }
}

ImageRecord recordOf(const Training& training)
{
    std::map<Role, std::vector<ImagePrint>> prints;
    for (const Example& example : training.examples) {
        prints[example.image.role].push_back(example.image.print);
    }
    ImageRecord record{.knowsTraining = true, .reserved = setAsideImages(training.setup.plan, training.job)};
    record.trained.add(prints[Role::Training]);
    record.calibrated.add(prints[Role::Validation]);
    record.calibrated.add(prints[Role::Calibration]);
    return record;
}

} // namespace

void readExamples(Training& training, HeadTrainer* trainer)
{
    std::vector<Example> planned;
    Progress progress{.stage = trainer != nullptr ? stages::features : stages::checking};
    for (const PlannedImage& image : training.setup.plan.images) {
        progress.total +=
            training.state.has(featuresEntry(planned.size() - (planned.size() % imagesPerEntry))) ? 0 : 1;
        planned.push_back({.image = image});
    }
    for (std::size_t first = 0; first < planned.size(); first += imagesPerEntry) {
        training.job.throwIfStopped();
        const std::span<const Example> batch = batchAt(planned, first, imagesPerEntry);
        const bool isNew = !training.state.has(featuresEntry(first));
        const Crops crops = feed(training, trainer, featuresEntry(first), batch);
        for (std::size_t index = 0; index < batch.size(); ++index) {
            if (crops.faults[index].empty()) {
                training.examples.push_back(
                    {.image = batch[index].image,
                     .number = std::ssize(training.examples),
                     .crop = cropGeometry(crops.sizes[index], training.result.model.preprocessing)});
                training.examples.back().image.print.content =
                    contentPrint(contentHash(batch[index].image.path));
            } else {
                training.job.onNotice(crops.faults[index] + " It is left out.");
            }
        }
        if (isNew) {
            progress.done = std::min(progress.done + std::ssize(batch), progress.total);
            training.job.advance(progress);
        }
    }
    TrainingResult& result = training.result;
    result.refusedImages = planned.size() - training.examples.size();
    result.trainingImages = withRole(training.examples, Role::Training).size();
    result.model.classes = classTable(training.setup.plan, training.examples);
    requireTwoClasses(result.model.classes.seen, training.options);
    requireEveryClass(training);
    result.model.record = recordOf(training);
}

Heads fitHeads(Training& training, const HeadTrainer& trainer, const TrainingSet& set,
               const std::string& name, const Job& job, const CurveCallback& onPoint)
{
    Heads heads{.pooling = Pooling::Attention};
    heads.prototypes = fittedOnce(training, name + "-prototypes", onPoint, [&](const CurveCallback& record) {
        return trainer.fitPrototypes(set, training.options.seed, job, record);
    });
    // A released state's "-class-weights" were fitted for another A, so they are passed over.
    heads.classWeights =
        fittedOnce(training, name + "-class-head", onPoint, [&](const CurveCallback& record) {
            return trainer.fitClassWeights(set, heads.prototypes, job, record);
        });
    return heads;
}

} // namespace apn

#include "core/pipeline/training/training_stages.h"

#include <format>

namespace apn {
namespace {

constexpr std::size_t imagesPerEntry = 8;
constexpr const char* featuresName = "features";

std::string entryName(std::size_t firstImage)
{
    return std::format("images-{}", firstImage);
}

/// Gives the trainer a batch from the state or else from the files, and returns each image's fault.
std::vector<std::string> feed(Training& training, HeadTrainer* trainer, const std::string& name,
                              std::span<const Example> batch)
{
    if (std::optional<StateEntry> saved = training.state.load(name)) {
        const std::int64_t readable = std::ranges::count(saved->faults, std::string());
        const Array& features = saved->tensors[featuresName];
        const bool hasFeatures = trainer != nullptr && readable > 0;
        if (saved->faults.size() != batch.size() ||
            (hasFeatures && (features.shape.size() != 4 || features.shape.front() != readable))) {
            throw training.state.damaged();
        }
        if (hasFeatures) {
            trainer->addFeatures(features);
        }
        return saved->faults;
    }
    const Crops crops = readCrops(batch, training.result.model.preprocessing, training.options.device);
    StateEntry entry{.faults = crops.faults};
    if (trainer != nullptr && !crops.readable.empty()) {
        entry.tensors[featuresName] = trainer->addImages(crops.readable);
    }
    training.state.save(name, std::move(entry), Precision::Half);
    return crops.faults;
}

/// A head from the state, or else from `fit`, which is given the callback for its curve.
Matrix fittedOnce(Training& training, const std::string& name, const auto& fit)
{
    if (std::optional<StateEntry> saved = training.state.load(name)) {
        Array& head = saved->tensors[name];
        const std::size_t rows = training.setup.plan.attributeNames.size();
        if (head.shape.size() != 2 || std::cmp_not_equal(head.shape.front(), rows)) {
            throw training.state.damaged();
        }
        std::ranges::for_each(saved->curve, training.options.onCurvePoint);
        return {.rows = rows, .columns = head.values.size() / rows, .values = std::move(head.values)};
    }
    StateEntry entry;
    Matrix head =
        fit([&](const CurvePoint& point) { training.options.onCurvePoint(entry.curve.emplace_back(point)); });
    entry.tensors[name] = {
        .shape = {static_cast<std::int64_t>(head.rows), static_cast<std::int64_t>(head.columns)},
        .values = head.values};
    training.state.save(name, std::move(entry));
    return head;
}

/// Fits a second class head without the stand-in classes, and takes the γ that serves it best.
void tuneGamma(Training& training, const HeadTrainer& trainer)
{
    const TrainingPlan& plan = training.setup.plan;
    Model& model = training.result.model;
    // Without an unseen class, γ would come off every class alike.
    if (training.options.gamma || std::ranges::count(model.classes.seen, false) == 0) {
        model.classes.gamma = training.options.gamma.value_or(0);
        return;
    }
    const Role validation = validationRole(training.examples);
    const auto standsIn = [&](const PlannedImage& image) { return plan.standIn[image.classIndex]; };
    const std::vector<Example> fitted = select(training.examples, [&](const PlannedImage& image) {
        return image.role == Role::Training && !standsIn(image);
    });
    const std::vector<Example> probes = select(training.examples, [&](const PlannedImage& image) {
        return image.role == validation || (image.role == Role::Training && standsIn(image));
    });
    ClassTable classes = classTable(plan, fitted);
    if (std::ranges::count(classes.seen, true) < 2 ||
        std::ranges::none_of(probes, standsIn, &Example::image) ||
        std::ranges::all_of(probes, standsIn, &Example::image)) {
        training.job.onNotice(
            "There are too few classes or images to choose γ. It is 0, which favours the seen classes.");
        return;
    }

    if (const auto count = std::ranges::count(plan.standIn, true); count < 3) {
        training.job.onNotice(
            std::format("γ is a rough choice, with {} of the classes to stand in for unseen ones. If seen "
                        "classes lose to unseen ones too often, give a smaller --gamma.",
                        count));
    }

    Job trial = training.job;
    trial.onProgress = [&](const Progress& progress) {
        training.job.onProgress({.stage = stages::gamma, .done = progress.done, .total = progress.total});
    };
    Heads heads = model.heads;
    heads.classWeights = fittedOnce(training, "stand-in-class-weights", [&](const CurveCallback&) {
        return trainer.fitClassWeights(trainingSet(plan, classes, fitted), trial, [](const CurvePoint&) {});
    });
    std::vector<LabelledProbabilities> predictions;
    for (const HeadOutput& output : trainer.apply(heads, numbersOf(probes))) {
        predictions.push_back({.trueClass = probes[predictions.size()].image.classIndex,
                               .probabilities = classProbabilities(output.attributeScores, classes)});
    }
    classes.gamma = chooseGamma(predictions, classes);
    model.classes.gamma = classes.gamma;
    training.result.standInAccuracy = zeroShotAccuracy(predictions, classes);
}

} // namespace

void readExamples(Training& training, HeadTrainer* trainer)
{
    std::vector<Example> planned;
    Progress progress{.stage = trainer != nullptr ? stages::features : stages::checking};
    for (const PlannedImage& image : training.setup.plan.images) {
        progress.total +=
            training.state.has(entryName(planned.size() - (planned.size() % imagesPerEntry))) ? 0 : 1;
        planned.push_back({.image = image});
    }
    for (std::size_t first = 0; first < planned.size(); first += imagesPerEntry) {
        training.job.throwIfStopped();
        const std::span<const Example> batch = batchAt(planned, first, imagesPerEntry);
        const bool isNew = !training.state.has(entryName(first));
        const std::vector<std::string> faults = feed(training, trainer, entryName(first), batch);
        for (std::size_t index = 0; index < batch.size(); ++index) {
            if (faults[index].empty()) {
                training.examples.push_back(
                    {.image = batch[index].image, .number = std::ssize(training.examples)});
            } else {
                training.job.onNotice(faults[index] + " It is left out.");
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
}

void fitHeads(Training& training, const HeadTrainer& trainer)
{
    Model& model = training.result.model;
    const TrainingSet set = trainingSet(training.setup.plan, model.classes, training.examples);
    model.heads.pooling = Pooling::Average;
    model.heads.prototypes = fittedOnce(training, "prototypes", [&](const CurveCallback& onPoint) {
        return trainer.fitPrototypes(set, training.options.seed, training.job, onPoint);
    });
    model.heads.classWeights = fittedOnce(training, "class-weights", [&](const CurveCallback& onPoint) {
        return trainer.fitClassWeights(set, training.job, onPoint);
    });
    tuneGamma(training, trainer);
}

} // namespace apn

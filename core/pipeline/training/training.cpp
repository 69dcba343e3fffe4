#include "core/pipeline/training/training.h"

#include "core/domain/threshold.h"
#include "core/network/head_trainer.h"
#include "core/pipeline/datasets/cub.h"
#include "core/pipeline/images/decode.h"
#include "core/pipeline/images/image_files.h"
#include "core/pipeline/models/backbone_source.h"
#include "core/pipeline/training/training_plan.h"

#include <QDir>

#include <algorithm>
#include <format>
#include <ranges>

namespace apn {
namespace {

/// An image that the trainer has, under its number there.
struct Example
{
    std::int64_t number = 0;
    std::size_t classIndex = 0;
    bool heldOut = false;
};

struct OodSet
{
    std::string name;
    QStringList paths;
    std::vector<std::int64_t> numbers;
};

OodSet listOodSet(const QString& folder, const Job& job)
{
    OodSet set{.name = QDir(QDir(folder).absolutePath()).dirName().toStdString()};
    const QStringList all = imagesUnder(folder, job);
    for (qsizetype index = 0; index < all.size(); index += 2) {
        set.paths.append(all[index]);
    }
    return set;
}

/// Decodes images and hands them to the trainer in batches.
class Feeder
{
public:
    Feeder(HeadTrainer& trainer, const Preprocessing& preprocessing, std::size_t total, Job job)
        : m_trainer(&trainer)
        , m_preprocessing(preprocessing)
        , m_progress{.stage = "Computing features", .total = static_cast<std::int64_t>(total)}
        , m_job(std::move(job))
    {
    }

    /// The image's number in the trainer, which has it once all of the total were fed. Nothing if it is
    /// unreadable.
    std::optional<std::int64_t> feed(const QString& path)
    {
        constexpr std::size_t batchSize = 8;
        std::optional<std::int64_t> number;
        try {
            m_batch.push_back(cropImage(readImage(path), m_preprocessing));
            number = m_accepted++;
        } catch (const Error& error) {
            m_job.onNotice(std::string(error.what()) + " It is left out.");
        }
        ++m_progress.done;
        if (m_batch.size() == batchSize || (m_progress.done == m_progress.total && !m_batch.empty())) {
            m_trainer->addImages(m_batch);
            m_batch.clear();
        }
        m_job.advance(m_progress);
        return number;
    }

    std::size_t refused() const { return static_cast<std::size_t>(m_progress.done - m_accepted); }

private:
    HeadTrainer* m_trainer;
    Preprocessing m_preprocessing;
    Progress m_progress;
    Job m_job;
    std::vector<RgbImage> m_batch;
    std::int64_t m_accepted = 0;
};

std::vector<Example> select(const std::vector<Example>& examples, const auto& wanted)
{
    std::vector<Example> selected;
    std::ranges::copy_if(examples, std::back_inserter(selected), wanted);
    return selected;
}

std::vector<std::int64_t> numbersOf(const std::vector<Example>& examples)
{
    const auto numbers = examples | std::views::transform(&Example::number);
    return {numbers.begin(), numbers.end()};
}

/// All of the plan's classes, of which those of the examples are seen.
ClassTable classTable(const TrainingPlan& plan, const std::vector<Example>& examples)
{
    ClassTable classes{.names = plan.classNames, .seen = std::vector<bool>(plan.classNames.size())};
    for (const Example& example : examples) {
        classes.seen[example.classIndex] = true;
    }
    classes.attributes = classAttributeMatrix(plan.attributeValues, classes.seen);
    return classes;
}

Matrix seenColumns(const Matrix& matrix, const std::vector<bool>& seen)
{
    Matrix columns{.rows = matrix.rows, .columns = static_cast<std::size_t>(std::ranges::count(seen, true))};
    for (std::size_t index = 0; index < matrix.values.size(); ++index) {
        if (seen[index % matrix.columns]) {
            columns.values.push_back(matrix.values[index]);
        }
    }
    return columns;
}

TrainingSet trainingSet(const TrainingPlan& plan, const ClassTable& classes,
                        const std::vector<Example>& examples)
{
    TrainingSet set{.images = numbersOf(examples),
                    .attributeValues = seenColumns(plan.attributeValues, classes.seen),
                    .classAttributes = seenColumns(classes.attributes, classes.seen)};
    for (const Example& example : examples) {
        set.labels.push_back(std::ranges::count(classes.seen | std::views::take(example.classIndex), true));
    }
    return set;
}

/// Fits a second class head without the stand-in classes, and takes the γ that serves it best.
void tuneGamma(const HeadTrainer& trainer, const TrainingPlan& plan, const std::vector<Example>& examples,
               TrainingResult& result, const Job& job)
{
    if (std::ranges::count(result.model.classes.seen, false) == 0) {
        return; // γ would come off every class alike
    }
    const auto standsIn = [&](const Example& example) { return plan.standIn[example.classIndex]; };
    const auto isProbe = [&](const Example& example) { return example.heldOut || standsIn(example); };
    const std::vector<Example> fitted = select(examples, std::not_fn(isProbe));
    const std::vector<Example> probes = select(examples, isProbe);
    if (fitted.empty() || std::ranges::none_of(probes, standsIn) || std::ranges::all_of(probes, standsIn)) {
        job.onNotice(
            "There are too few classes or images to choose γ. It is 0, which favours the seen classes.");
        return;
    }

    ClassTable classes = classTable(plan, fitted);
    Job trial = job;
    trial.onProgress = [&](const Progress& progress) {
        job.onProgress({.stage = "Choosing γ", .done = progress.done, .total = progress.total});
    };
    Heads heads = result.model.heads;
    heads.classWeights = trainer.fitClassWeights(trainingSet(plan, classes, fitted), trial);

    std::vector<LabelledProbabilities> predictions;
    for (const HeadOutput& output : trainer.apply(heads, numbersOf(probes))) {
        predictions.push_back({.trueClass = probes[predictions.size()].classIndex,
                               .probabilities = classProbabilities(output.attributeScores, classes)});
    }
    classes.gamma = chooseGamma(predictions, classes);
    result.model.classes.gamma = classes.gamma;
    result.standInAccuracy = zeroShotAccuracy(predictions, classes);
}

std::optional<Calibration> calibrate(const HeadTrainer& trainer, const Model& model,
                                     const std::vector<Example>& heldOut, const std::vector<OodSet>& oodSets,
                                     double falseRejection)
{
    Calibration calibration{.falseRejection = falseRejection};
    for (const HeadOutput& output : trainer.apply(model.heads, numbersOf(heldOut))) {
        const Explanation explanation = explain(output, model.classes, {});
        const std::size_t trueClass = heldOut[calibration.heldOut.size()].classIndex;
        calibration.heldOut.push_back(
            {.confidence = explanation.confidence(), .correct = explanation.predictedClass() == trueClass});
    }
    const std::optional<double> tau = ScoreDistribution(calibration.heldOut).thresholdFor(falseRejection);
    if (!tau) {
        return std::nullopt;
    }
    calibration.tau = *tau;
    for (const OodSet& set : oodSets) {
        OodScores scores{.name = set.name};
        for (const HeadOutput& output : trainer.apply(model.heads, set.numbers)) {
            scores.confidences.push_back(explain(output, model.classes, {}).confidence());
        }
        if (!scores.confidences.empty()) {
            calibration.ood.push_back(std::move(scores));
        }
    }
    return calibration;
}

void requireTwoClasses(const auto& images, const TrainingOptions& options)
{
    const auto differs = [&](const auto& image) { return image.classIndex != images.front().classIndex; };
    if (std::ranges::none_of(images, differs)) {
        throw Error(options.datasets.front().toStdString(),
                    "fewer than two classes have readable training images",
                    "Check that the images folder is in place.");
    }
}

HeadTrainer makeTrainer(const TrainingOptions& options, std::size_t imageCount, Model& model, const Job& job)
{
    BackboneChoice backbone = chooseBackbone(options.backbone, job);
    try {
        HeadTrainer trainer(backbone.weights, model.preprocessing, options.device, imageCount);
        model.hubBackbone = backbone.hubFile;
        if (!backbone.hubFile) {
            std::erase_if(backbone.weights, [](const auto& entry) { return entry.first.starts_with("fc."); });
            model.embeddedBackbone = std::move(backbone.weights);
        }
        return trainer;
    } catch (const Error& error) {
        throw error.inFile(options.backbone.toStdString());
    }
}

} // namespace

TrainingResult train(const TrainingOptions& options, const Job& job)
{
    std::vector<Dataset> datasets;
    for (const QString& folder : options.datasets) {
        datasets.push_back(readCub(folder, job));
    }
    const TrainingPlan plan = planTraining(datasets, options.seed);
    requireTwoClasses(plan.images, options);
    std::size_t imageCount = plan.images.size();
    std::vector<OodSet> oodSets;
    for (const QString& folder : options.oodFolders) {
        imageCount += oodSets.emplace_back(listOodSet(folder, job)).paths.size();
    }

    TrainingResult result{.model = {.name = options.name, .attributeNames = plan.attributeNames}};
    Model& model = result.model;
    HeadTrainer trainer = makeTrainer(options, imageCount, model, job);
    job.onNotice(std::format("Running {} on {}.", trainer.architecture(), describe(options.device)));

    Feeder feeder(trainer, model.preprocessing, imageCount, job);
    std::vector<Example> examples;
    for (const PlannedImage& image : plan.images) {
        if (const std::optional<std::int64_t> number = feeder.feed(image.path)) {
            examples.push_back({.number = *number, .classIndex = image.classIndex, .heldOut = image.heldOut});
        }
    }
    for (OodSet& set : oodSets) {
        for (const QString& path : set.paths) {
            if (const std::optional<std::int64_t> number = feeder.feed(path)) {
                set.numbers.push_back(*number);
            }
        }
    }
    result.refusedImages = feeder.refused();

    const std::vector<Example> fitted = select(examples, std::not_fn(&Example::heldOut));
    const std::vector<Example> heldOut = select(examples, &Example::heldOut);
    requireTwoClasses(fitted, options);
    result.trainingImages = fitted.size();
    model.classes = classTable(plan, fitted);
    const TrainingSet set = trainingSet(plan, model.classes, fitted);
    model.heads = {.prototypes = trainer.fitPrototypes(set, options.seed, job),
                   .classWeights = trainer.fitClassWeights(set, job),
                   .pooling = Pooling::Average};
    tuneGamma(trainer, plan, examples, result, job);
    model.calibration = calibrate(trainer, model, heldOut, oodSets, options.falseRejection);
    if (!model.calibration) {
        job.onNotice(
            std::format("{} held-out images are too few to set τ for a false-rejection rate of {}. The model "
                        "gives no OOD verdict until you set τ.",
                        heldOut.size(), options.falseRejection));
    }
    return result;
}

} // namespace apn

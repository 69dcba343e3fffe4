#include "core/training/training.h"

#include "core/model_files/network_config.h"
#include "core/network/graph/backbone_graph.h"
#include "core/training/discovery.h"
#include "core/training/feature_cache.h"
#include "core/training/training_stages.h"

#include <QFileInfo>

#include <format>

namespace apn {
namespace {

BackboneGraph checkedBackbone(const BackboneChoice& backbone, const TrainingOptions& options)
{
    try {
        BackboneGraph graph = graphOf(backbone.weights, backbone.preprocessing);
        if ((options.fineTune || options.recipe == Recipe::Published) && !graph.canBeFineTuned) {
            throw Error({}, graph.architecture + " cannot be fine-tuned",
                        "Train without --fine-tune and --recipe published, or choose a ResNet.");
        }
        return graph;
    } catch (const Error& error) {
        throw error.inFile(options.chosenBackbone().toStdString());
    }
}

/// What a saved state must have been made with, beside the options.
std::string identityOf(const BackboneChoice& backbone, const TrainingOptions& options)
{
    return backbone.hubFile.value_or(HubFile()).sha256 + options.backbonePrefix.toStdString() +
           (backbone.preprocessing == Preprocessing() ? "" : normalisationInWords(backbone.preprocessing));
}

std::vector<Example> heldOutExamples(const Training& training)
{
    return select(training.examples, [](const PlannedImage& image) { return image.role != Role::Training; });
}

/// Gives the model its reference, and scores every image that it was not trained on.
std::vector<ScoredExample> scoreHeldOut(Training& training, const OutputSource& outputs,
                                        std::size_t mostSummarised)
{
    Model& model = training.result.model;
    model.reference =
        referenceFrom(evenly(withRole(training.examples, Role::Training), mostSummarised), outputs);
    return scoreExamples(heldOutExamples(training), model.classes, model.reference, outputs);
}

/// Gives the scores for calibration, which the kept features make cheap.
std::vector<ScoredExample> trainOnFrozenBackbone(Training& training)
{
    constexpr std::size_t mostSummarised = 20'000;
    Model& model = training.result.model;
    const QString& statePath = training.options.statePath;
    HeadTrainer trainer(model.embeddedBackbone, model.preprocessing, training.options.device,
                        training.setup.plan.images.size(),
                        (statePath.isEmpty() ? FeatureCache::folder() : statePath).toStdString());
    readExamples(training, &trainer);
    model.heads =
        fitHeads(training, trainer, trainingSet(training.setup.plan, model.classes, training.examples),
                 "model", training.job, training.options.onCurvePoint);
    std::vector<ScoredExample> scored =
        scoreHeldOut(training, outputsOfTrainer(trainer, model.heads, training.job), mostSummarised);
    std::ranges::move(scoreStandIns(training, trainer), std::back_inserter(scored));
    tuneGamma(training, scored);
    return scored;
}

/// Lets the model follow the subject, and scores the held-out images again as it now scores any image.
void followSubject(Training& training, std::vector<ScoredExample>& scored)
{
    constexpr double shareToSurvey = 0.05;
    Model& model = training.result.model;
    std::vector<double> confidences;
    for (const ScoredExample& example : scored) {
        if (!example.standsIn && example.image.role != Role::Ood) {
            confidences.push_back(example.trial.confidence);
        }
    }
    model.subjectLevel = ScoreDistribution(std::move(confidences)).thresholdFor(shareToSurvey);
    if (model.subjectLevel) {
        std::erase_if(scored, [](const ScoredExample& example) { return !example.standsIn; });
        std::ranges::move(scoreExamples(heldOutExamples(training), model.classes, model.reference,
                                        outputsOfNetwork(model, training.options.device, training.job)),
                          std::back_inserter(scored));
    }
}

void startAsPublished(Training& training, const Preset& preset, std::int64_t featureWidth)
{
    readExamples(training, nullptr);
    Model& model = training.result.model;
    model.classes.attributes = training.setup.publishedAttributes;
    model.classes.gamma = training.options.gamma.value_or(preset.gamma);
    model.heads = publishedStart(preset, model.attributeNames.size(), featureWidth, training.options.seed);
    training.result.summary.push_back(
        std::format("The published recipe, with the rates of the preset {} and γ = {}.", preset.name,
                    model.classes.gamma));
}

void calibrate(Training& training, const std::vector<ScoredExample>& scored)
{
    TrainingResult& result = training.result;
    const double rate = training.options.falseRejection;
    std::size_t count = 0;
    std::size_t right = 0;
    std::size_t asUnseen = 0;
    const ClassTable& classes = result.model.classes;
    for (const auto& [image, trial, scores, standsIn] : scored) {
        if (image.role == Role::Calibration && !standsIn) {
            ++count;
            const std::size_t predicted = trial.predictedClass(classes.gamma);
            right += predicted == trial.trueClass ? 1 : 0;
            asUnseen += classes.seen[predicted] ? 0 : 1;
        }
    }
    if (count > 0) {
        result.summary.push_back(
            std::format("{} of the {} calibration images are classified correctly.", right, count));
    }
    if (asUnseen > 0) {
        result.summary.push_back(std::format(
            "{} are mistaken for an unseen class. A smaller γ would favour the seen ones.", asUnseen));
    }
    result.summary.push_back(recalibrate(result.model, scored));
    std::optional<ThresholdData>& calibration = result.model.calibration;
    calibration = calibrationFrom(result.model, scored, training.setup.oodNames, rate);
    if (!calibration) {
        result.summary.push_back(tooFewForTau(count, rate));
        return;
    }
    std::ranges::move(linesAboutTau(*calibration), std::back_inserter(result.summary));
}

std::vector<std::string> openingLines(const TrainingResult& result, bool fineTuned)
{
    const ClassTable& classes = result.model.classes;
    std::vector lines{
        std::format("Trained on {} images of {} classes. Classes known by their attributes alone: {}.",
                    result.trainingImages, std::ranges::count(classes.seen, true),
                    std::ranges::count(classes.seen, false))};
    if (const std::optional<ZeroShotAccuracy>& accuracy = result.standInAccuracy) {
        lines.push_back(std::format(
            "γ = {:.2f}. On the images that it was chosen on{}: seen {:.1f}%, stand-ins for unseen "
            "{:.1f}%, H {:.1f} (averaged over classes).",
            classes.gamma, fineTuned ? ", before fine-tuning" : "", 100 * accuracy->seen,
            100 * accuracy->unseen, 100 * accuracy->harmonicMean()));
    }
    return lines;
}

TrainingResult trainOnAttributes(const TrainingOptions& options, const TrainingSetup& setup,
                                 BackboneChoice backbone, const BackboneGraph& graph, const Job& job)
{
    Training training{.options = options,
                      .setup = setup,
                      .job = job,
                      .state = {options, setup.fingerprint, identityOf(backbone, options), job},
                      .result = {.model = {.name = options.name,
                                           .attributeNames = setup.plan.attributeNames,
                                           .preprocessing = backbone.preprocessing,
                                           .embeddedBackbone = std::move(backbone.weights)}}};
    TrainingResult& result = training.result;
    std::vector<ScoredExample> scored;
    if (setup.tuning && setup.tuning->preset != nullptr) {
        startAsPublished(training, *setup.tuning->preset, graph.featureWidth);
    } else {
        scored = trainOnFrozenBackbone(training);
    }
    const std::vector<std::string> opening = openingLines(result, setup.tuning.has_value());
    result.summary.insert(result.summary.begin(), opening.begin(), opening.end());
    if (setup.tuning) {
        fineTune(training, *setup.tuning);
        // The stand-ins stay those of the frozen backbone, since the tuned one has seen their classes.
        std::erase_if(scored, [](const ScoredExample& example) { return !example.standsIn; });
        std::ranges::move(
            scoreHeldOut(training, outputsOfNetwork(result.model, options.device, job), mostNeighbours),
            std::back_inserter(scored));
    } else if (options.crop.choice == CropChoice::Auto && setup.preview.imagesWithParts > 0) {
        // Only peaks that were taught to lie on the subject's parts can say where it is.
        followSubject(training, scored);
    }
    if (!setup.tuning && backbone.hubFile) {
        result.model.hubBackbone = backbone.hubFile;
        result.model.embeddedBackbone.clear();
    }
    calibrate(training, scored);
    return std::move(result);
}

} // namespace

std::string previewBackbone(const TrainingOptions& options, const Job& job)
{
    const BackboneChoice backbone = chooseBackbone(options.chosenBackbone(), options.backbonePrefix, job);
    return std::format("The backbone is {}, with {}.", checkedBackbone(backbone, options).architecture,
                       normalisationInWords(backbone.preprocessing));
}

TrainingResult train(const TrainingOptions& options, const Job& job)
{
    const TrainingSetup setup = setUpTraining(options, job);
    job.onNotice(setup.preview.text());
    BackboneChoice backbone = chooseBackbone(options.chosenBackbone(), options.backbonePrefix, job);
    const BackboneGraph graph = checkedBackbone(backbone, options);
    job.onNotice(std::format("Running {} on {}.", graph.architecture, describe(options.device)));
    TrainingResult result = setup.preview.attributeNames.empty()
                                ? trainByDiscovery(options, setup, std::move(backbone), job)
                                : trainOnAttributes(options, setup, std::move(backbone), graph, job);
    result.model.record.relabelled.add(setup.relabelled);
    if (setup.preview.unseenClasses.empty()) { // or an edit could not fit its chance again
        result.model.dataset = QFileInfo(options.datasets.front()).absoluteFilePath().toStdString();
    }
    for (const PlannedImage& image : setup.plan.testImages) {
        result.heldOut.push_back({.path = image.path,
                                  .className = setup.plan.classNames[image.classIndex],
                                  .ofEditedSet = setup.edits.changeFigures()});
    }
    if (!result.heldOut.empty()) {
        result.summary.push_back(std::format(
            "The numbers above come from images that helped to make the model. Report results on its {} test "
            "images, which are the ones that count when the dataset is opened or evaluated.",
            result.heldOut.size()));
    }
    return result;
}

} // namespace apn

#include "core/pipeline/training/training.h"

#include "core/domain/separation.h"
#include "core/network/backbone_summary.h"
#include "core/pipeline/models/backbone_source.h"
#include "core/pipeline/training/training_stages.h"

#include <format>

namespace apn {
namespace {

BackboneSummary checkedBackbone(const Weights& backbone, const QString& source, bool fineTuning)
{
    try {
        BackboneSummary summary = summaryOf(backbone, Preprocessing());
        if (fineTuning && !summary.canBeFineTuned) {
            throw Error({}, summary.architecture + " cannot be fine-tuned",
                        "Train without --fine-tune and --recipe published, or choose a ResNet.");
        }
        return summary;
    } catch (const Error& error) {
        throw error.inFile(source.toStdString());
    }
}

std::vector<Example> examplesToScore(const Training& training)
{
    return select(training.examples, [](const PlannedImage& image) {
        return image.role == Role::Calibration || image.role == Role::Ood;
    });
}

/// Gives the scores for calibration, which the features in memory make cheap.
std::vector<ScoredExample> trainOnFrozenBackbone(Training& training)
{
    const Model& model = training.result.model;
    HeadTrainer trainer(model.embeddedBackbone, model.preprocessing, training.options.device,
                        training.setup.plan.images.size());
    readExamples(training, &trainer);
    fitHeads(training, trainer);
    const std::vector<Example> examples = examplesToScore(training);
    std::vector<ScoredExample> scored;
    for (const HeadOutput& output : trainer.apply(model.heads, numbersOf(examples))) {
        scored.push_back(scoreExample(examples[scored.size()], output, model.classes));
    }
    return scored;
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
    std::size_t right = 0;
    std::size_t asUnseen = 0;
    for (const auto& [image, outcome, takenForUnseen] : scored) {
        if (image.role == Role::Calibration) {
            result.heldOut.push_back(
                {.path = image.path, .className = result.model.classes.names[image.classIndex]});
            right += outcome.correct ? 1 : 0;
            asUnseen += takenForUnseen ? 1 : 0;
        }
    }
    if (!result.heldOut.empty()) {
        result.summary.push_back(
            std::format("{} of the {} held-out images get their own class.", right, result.heldOut.size()));
    }
    if (asUnseen > 0) {
        result.summary.push_back(std::format(
            "{} are taken for an unseen class. A smaller γ would favour the seen ones.", asUnseen));
    }
    std::optional<Calibration>& calibration = result.model.calibration;
    calibration = calibrationFrom(scored, training.setup.oodNames, rate);
    if (!calibration) {
        result.summary.push_back(tooFewForTau(result.heldOut.size(), rate));
        return;
    }
    const ScoreDistribution heldOut(calibration->heldOut);
    result.summary.push_back(
        std::format("τ = {:.4f}. It rejects {:.1f}% of the {} held-out images that it was set on.",
                    calibration->tau, 100 * heldOut.rejectedShare(calibration->tau), heldOut.size()));
    for (const OodScores& set : calibration->ood) {
        const ScoreDistribution ood(set.confidences);
        result.summary.push_back(std::format(
            "{}: τ rejects {:.1f}% of {} images; AUROC {:.4f} (in-distribution positive).", set.name,
            100 * ood.rejectedShare(calibration->tau), ood.size(), separation(heldOut, ood).auroc));
    }
}

std::vector<std::string> openingLines(const TrainingResult& result, bool fineTuned)
{
    const ClassTable& classes = result.model.classes;
    std::vector lines{
        std::format("Trained on {} images of {} classes; {} more are known by their attributes alone.",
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

} // namespace

TrainingResult train(const TrainingOptions& options, const Job& job)
{
    const TrainingSetup setup = setUpTraining(options, job);
    job.onNotice(setup.preview.text());
    BackboneChoice backbone = chooseBackbone(options.backbone, job);
    const BackboneSummary summary =
        checkedBackbone(backbone.weights, options.backbone, setup.tuning.has_value());
    std::erase_if(backbone.weights, [](const auto& entry) { return entry.first.starts_with("fc."); });
    Training training{.options = options,
                      .setup = setup,
                      .job = job,
                      .state = {options, setup.fingerprint, backbone.hubFile.value_or(HubFile()).sha256, job},
                      .result = {.model = {.name = options.name,
                                           .attributeNames = setup.plan.attributeNames,
                                           .embeddedBackbone = std::move(backbone.weights)}}};
    job.onNotice(std::format("Running {} on {}.", summary.architecture, describe(options.device)));

    TrainingResult& result = training.result;
    std::vector<ScoredExample> scored;
    if (setup.tuning && setup.tuning->preset != nullptr) {
        startAsPublished(training, *setup.tuning->preset, summary.featureWidth);
    } else {
        scored = trainOnFrozenBackbone(training);
    }
    const std::vector<std::string> opening = openingLines(result, setup.tuning.has_value());
    result.summary.insert(result.summary.begin(), opening.begin(), opening.end());
    if (setup.tuning) {
        fineTune(training, *setup.tuning);
        scored = scoreWithNetwork(result.model, examplesToScore(training), options.device, job);
    } else if (backbone.hubFile) {
        result.model.hubBackbone = backbone.hubFile;
        result.model.embeddedBackbone.clear();
    }
    calibrate(training, scored);
    return std::move(result);
}

} // namespace apn

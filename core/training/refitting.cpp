#include "core/training/refitting.h"

#include "core/network/fitting/peak_weights.h"
#include "core/training/discovery.h"

#include <format>
#include <map>
#include <numeric>

namespace apn {
namespace {

/// Gives the classes their weights, and returns the reference. The network's output is computed once for
/// both.
std::optional<Reference> fitClasses(ClassTable& classes, const Model& model,
                                    std::span<const Example> training, const OutputSource& outputs,
                                    const Job& job)
{
    if (model.hasAttributes() || model.isImported()) {
        return referenceFrom(training, outputs);
    }
    Matrix peaks{.columns = model.attributeNames.size()};
    std::optional<Reference> reference =
        referenceFrom(training, [&](std::span<const Example> examples, const char* stage, const auto& visit) {
            outputs(examples, stage, [&](const Example& example, ClassifierOutput output) {
                for (std::size_t prototype = 0; const float peak : output.attributeScores) {
                    peaks.values.push_back(classes.isMuted(prototype++) ? 0 : peak);
                }
                ++peaks.rows;
                visit(example, std::move(output));
            });
        });
    classes.attributes = fitPeakWeights(peaks, labelledImages(training).labels, classes.names.size(), job);
    return reference;
}

/// Puts in the place of each discovered prototype the most similar one of its class that was found without
/// some images, so that the user's edits carry over.
void replaceByFound(Heads& heads, ClassTable& classes, const Model& model, const Discovery& found)
{
    classes.muted.resize(model.notes.size());
    std::vector<bool> used(found.labels.size());
    for (std::size_t prototype = 0; prototype < model.notes.size(); ++prototype) {
        if (model.notes[prototype].origin != Origin::Discovered) {
            continue;
        }
        const auto merit = [&](std::size_t row) {
            const std::span<const float> own = model.heads.prototypes.row(prototype);
            return std::pair(!used[row], std::inner_product(own.begin(), own.end(),
                                                            found.prototypes.row(row).begin(), 0.0));
        };
        std::optional<std::size_t> best;
        for (std::size_t row = 0; row < used.size(); ++row) {
            if (std::cmp_equal(found.labels[row], model.notes[prototype].ofClass.value_or(SIZE_MAX)) &&
                (!best || merit(row) > merit(*best))) {
                best = row;
            }
        }
        classes.muted[prototype] = classes.muted[prototype] || !best;
        if (best) {
            used[*best] = true;
            std::ranges::copy(found.prototypes.row(*best), &heads.prototypes.at(prototype, 0));
        }
    }
}

/// Training images, each scored by prototypes and weights that were fitted without it.
std::vector<ScoredExample> crossValidated(const Model& model, const Study& study,
                                          std::vector<Example> training, const Job& job)
{
    constexpr std::size_t folds = 5;
    constexpr std::size_t enough = 200;
    std::ranges::stable_sort(training, {}, [](const Example& example) { return example.image.classIndex; });
    // Copies of a file stay together.
    std::map<Fingerprint, std::size_t> foldOf;
    for (const Example& example : training) {
        foldOf.emplace(example.image.print.content, foldOf.size() % folds);
    }
    std::vector<ScoredExample> scored;
    for (std::size_t fold = 0; fold < folds && scored.size() < enough; ++fold) {
        job.advance({.stage = stages::calibrating, .done = static_cast<std::int64_t>(fold), .total = folds});
        const auto isInFold = [&](const PlannedImage& image) {
            return foldOf.at(image.print.content) == fold;
        };
        const std::vector<Example> others = select(training, std::not_fn(isInFold));
        const std::vector<std::int64_t> labels = labelledImages(others).labels;
        if (labels.empty() || labels.front() == labels.back()) {
            continue;
        }
        Heads heads = model.heads;
        ClassTable classes = model.classes;
        replaceByFound(heads, classes, model,
                       study.features().discover(labelledImages(others), fold, {.stop = job.stop}));
        const OutputSource outputs = study.outputs(heads, job);
        const std::optional<Reference> reference = fitClasses(classes, model, others, outputs, job);
        // A taught prototype stays as it is, so it knows the images that it was taught on.
        const auto isNew = [&](const PlannedImage& image) {
            return isInFold(image) && !model.record.taught.contains(image.print);
        };
        std::ranges::move(scoreExamples(select(training, isNew), classes, reference, outputs),
                          std::back_inserter(scored));
    }
    std::ranges::for_each(scored, [](ScoredExample& example) { example.image.role = Role::Calibration; });
    return scored;
}

} // namespace

Refit refit(Model& model, const Study& study, const RefitOptions& options, const Job& job)
{
    constexpr std::size_t enoughHeldOut = 40;
    constexpr std::size_t fewestAtAll = 15;
    job.advance({.stage = stages::calibrating});
    // A held-out image that a prototype has since been taught on can no longer calibrate.
    std::vector<Example> examples = study.examples();
    for (Example& example : examples) {
        if (example.image.role == Role::Calibration && model.record.trained.contains(example.image.print)) {
            example.image.role = Role::Training;
        }
    }
    const std::vector<Example> training = withRole(examples, Role::Training);
    const OutputSource outputs = study.outputs(model.heads, job);
    model.reference = fitClasses(model.classes, model, training, outputs, job);
    std::vector<ScoredExample> scored = scoreExamples(
        select(examples, [](const PlannedImage& image) { return image.role != Role::Training; }),
        model.classes, model.reference, outputs);
    Refit result;
    const std::size_t heldOut = withRole(examples, Role::Calibration).size();
    // A user's classifier has seen all the training images, whatever the prototypes have.
    const bool crossValidates = heldOut < enoughHeldOut && !model.hasAttributes() && !model.isImported();
    if (crossValidates) {
        std::ranges::move(crossValidated(model, study, training, job), std::back_inserter(scored));
    }
    for (const auto& [image, trial, scores, standsIn] : scored) {
        result.heldOut += image.role == Role::Calibration ? 1 : 0;
        result.right +=
            image.role == Role::Calibration && trial.predictedClass(model.classes.gamma) == trial.trueClass
                ? 1
                : 0;
    }
    model.recalibration.reset();
    model.calibration.reset();
    model.subjectLevel.reset(); // the study has centre crops, and τ must suit what the model will see
    if (result.heldOut == 0) {
        result.summary.emplace_back(
            "No image is held out to calibrate on, so the model has no τ and no chance of being right. "
            "apnscope calibrate fits both on images that did not train it.");
        return result;
    }
    if (crossValidates) {
        result.summary.push_back(std::format("Only {} images are held out, so {} training images calibrate "
                                             "too, each scored by a model that was fitted without it.",
                                             heldOut, result.heldOut - heldOut));
    }
    result.summary.push_back(std::format("{} of the {} calibration images are classified correctly.",
                                         result.right, result.heldOut));
    result.summary.push_back(recalibrate(model, scored, fewestAtAll));
    const double leastRate = 1 / static_cast<double>(result.heldOut + 1);
    const bool raised =
        options.falseRejection > 0 && options.falseRejection < leastRate && result.heldOut >= fewestAtAll;
    model.calibration =
        calibrationFrom(model, scored, options.oodNames, raised ? leastRate : options.falseRejection);
    if (raised) {
        result.summary.push_back(std::format(
            "So few images cannot vouch for a false-rejection rate of {:g}%, so τ is set for {:.1f}%.",
            100 * options.falseRejection, 100 * leastRate));
    }
    std::ranges::move(model.calibration ? linesAboutTau(*model.calibration)
                                        : std::vector{tooFewForTau(result.heldOut, options.falseRejection)},
                      std::back_inserter(result.summary));
    return result;
}

} // namespace apn

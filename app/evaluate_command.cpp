#include "app/commands.h"
#include "app/output/console.h"
#include "app/output/evaluation_output.h"
#include "app/user_paths.h"
#include "core/base/error.h"
#include "core/images/decode.h"
#include "core/model_files/classifiers.h"
#include "core/model_files/model_file.h"
#include "core/model_files/model_hash.h"
#include "core/reporting/caveats.h"
#include "core/reporting/score_tables.h"
#include "core/reporting/scored_input.h"
#include "core/runs/built_in_model.h"
#include "ui/document/workspace_file.h"
#include "ui/exporting/gathered_scores.h"

#include <format>
#include <unistd.h>

namespace apn {
namespace {

QString modelPathOf(const EvaluateArguments& arguments)
{
    return arguments.model.isEmpty() ? builtInModelFor(QStringList{arguments.input} + arguments.ood)
                                     : arguments.model;
}

std::size_t threadsFor(const EvaluateArguments& arguments)
{
    return threadsOf({.threads = arguments.device.threads});
}

/// On images at even steps of confidence.
std::vector<DeletionCheck> checkDeletions(const ScoredInput& input, const EvaluateArguments& arguments,
                                          const Job& job)
{
    const auto model = std::make_shared<const Model>(readModel(modelPathOf(arguments)));
    if (modelHash(*model) != input.sources.front().modelHash) {
        throw Error(arguments.input.toStdString(),
                    "the deletion check needs a run, and the model that made it",
                    "Name the model with --model.");
    }
    std::vector<const RankedRow*> inside = input.analysis->counted;
    std::erase_if(inside, [&](const RankedRow* entry) { return input.sources[entry->set].set.ood; });

    const auto classifier = openClassifier(model, arguments.device.select(), job);
    const std::size_t count = std::min(arguments.deletionImages, inside.size());
    Progress progress{.stage = "Masking cells", .total = static_cast<std::int64_t>(count)};
    std::vector<DeletionCheck> checks;
    for (job.advance(progress); progress.done < progress.total; ++progress.done, job.advance(progress)) {
        const RankedRow& entry = *inside[((2 * checks.size()) + 1) * inside.size() / (2 * count)];
        const ScoreSource& source = input.sources[entry.set];
        const RgbImage photo = readImage(source.pathOf(*entry.image));
        const CropGeometry crop = source.followsSubject ? classifier->explain(photo).crop
                                                        : cropGeometry(photo.size, model->preprocessing);
        checks.push_back(
            checkDeletion(cropImage(photo, model->preprocessing, crop), *model, classifier->runner()));
    }
    return checks;
}

Review reviewOf(const ScoredInput& input, const EvaluateArguments& arguments, const Job& job)
{
    Review review{.input = input,
                  .bins = arguments.bins,
                  .threads = threadsFor(arguments),
                  .audit = auditOf(input, job),
                  .coverage = arguments.coverage,
                  .classSets = classSetsOf(input, arguments.coverage)};
    if (arguments.deletionImages > 0) {
        const std::vector<DeletionCheck> checks = checkDeletions(input, arguments, job);
        review.deletion = meanOf(checks);
        review.deletionImages = checks.size();
    }
    return review;
}

} // namespace
int run(const EvaluateArguments& arguments)
{
    Console console;
    const Job job = console.job();
    ExportSources sources({.modelPath = modelPathOf(arguments),
                           .device = arguments.device.name,
                           .threads = arguments.device.threads,
                           .precision = arguments.device.precision,
                           .runCache = runCachePath(),
                           .tablesHaveScores = arguments.model.isEmpty(),
                           .edits = std::make_shared<const Edits>(readEdits(arguments.edits))});
    const ScoredInput input = gatherScores({.kind = ExportKind::Metrics,
                                            .inputs = {arguments.input},
                                            .ood = arguments.ood,
                                            .model = arguments.model,
                                            .mappings = arguments.mappings,
                                            .crop = arguments.crop,
                                            .classes = arguments.classes,
                                            .filter = {.split = splitChoice(arguments.split)},
                                            .score = arguments.score,
                                            .tau = arguments.tau,
                                            .falseRejection = arguments.falseRejection,
                                            .series = SeriesChoice::Pooled},
                                           sources, job)
                                  .inputs.front();
    const Analysis& analysis = *input.analysis;
    if (analysis.inDistribution.size() == 0) {
        throw noImagesError(input);
    }

    const std::size_t images = analysis.inDistribution.size() + analysis.pooledOod.size();
    EvaluationReport report{
        .input = input,
        .bins = arguments.bins,
        .resampling = {.count = arguments.resamples.value_or(defaultResampling(images).count),
                       .seed = arguments.seed,
                       .threads = threadsFor(arguments)},
        .notes = textsOf(caveatsOn(input)),
        .review = reviewOf(input, arguments, job)};
    report.measurements = measureAll(input, report.bins, report.resampling, job);
    if (!report.measurements.contains({.metric = Metric::Sce}) && !input.sources.front().runPath.isEmpty() &&
        analysis.all.size() > 0) {
        report.notes.push_back(
            std::format("The softmax's SCE and ACE are left out: they are computed for up to {} "
                        "probabilities (images times classes).",
                        maxClassProbabilities));
    }
    // The text has them itself, so that they stay with it in a file. On a terminal once is enough.
    if (arguments.json || isatty(STDOUT_FILENO) == 0) {
        std::ranges::for_each(report.notes, printError);
    }
    printResult(arguments.json ? asJson(report) : asText(report));
    return exitSuccess;
}

} // namespace apn

#include "app/commands.h"
#include "app/console.h"
#include "app/evaluation_output.h"
#include "app/user_paths.h"
#include "core/domain/error.h"
#include "core/reporting/caveats.h"
#include "core/reporting/scored_input.h"
#include "ui/exporting/gathered_scores.h"

#include <format>
#include <unistd.h>

namespace apn {
int run(const EvaluateArguments& arguments)
{
    Console console;
    const Job job = console.job();
    ExportSources sources({.modelPath = arguments.model,
                           .device = arguments.device.name,
                           .threads = arguments.device.threads,
                           .runCache = runCachePath(),
                           .tablesHaveScores = arguments.model.isEmpty()});
    const ScoredInput input = gatherScores({.kind = ExportKind::Metrics,
                                            .inputs = {arguments.input},
                                            .ood = arguments.ood,
                                            .model = arguments.model,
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
                       .seed = arguments.seed},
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

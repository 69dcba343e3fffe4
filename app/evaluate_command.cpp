#include "app/commands.h"
#include "app/console.h"
#include "app/evaluation_output.h"
#include "core/domain/error.h"
#include "core/pipeline/runs/score_source.h"

#include <format>

namespace apn {
namespace {

std::vector<ScoreSource> readInputs(const EvaluateArguments& arguments)
{
    std::vector<ScoreSource> sources = readScores(arguments.input);
    for (const QString& path : arguments.ood) {
        std::vector<ScoreSource> parts = readScores(path);
        if (parts.size() > 1) {
            throw Error(path.toStdString(), "its is_ood column marks some rows as in distribution",
                        "Give it as INPUT, not with --ood.");
        }
        sources.push_back(std::move(parts.front()));
        sources.back().set.ood = true;
    }
    const auto firstRun =
        std::ranges::find_if(sources, [](const ScoreSource& source) { return !source.modelHash.empty(); });
    std::uint32_t id = 0;
    for (ScoreSource& source : sources) {
        source.set.id = id++;
        if (!source.modelHash.empty() && source.modelHash != firstRun->modelHash) {
            throw Error(source.runPath.toStdString(),
                        "the run was made by another model than " + firstRun->runPath.toStdString(),
                        "Two models' confidences cannot be compared.");
        }
    }
    return sources;
}

void chooseTau(const EvaluateArguments& arguments, const ScoreSource& input, EvaluationReport& report)
{
    if (!arguments.falseRejection) {
        report.tau = arguments.tau ? arguments.tau : input.tau;
        report.tauSource = arguments.tau ? "as given" : "the model's own when the run was scored";
        return;
    }
    const ScoreDistribution& inside = report.analysis.inDistribution;
    report.tau = inside.thresholdFor(*arguments.falseRejection);
    if (!report.tau) {
        throw Error(arguments.input.toStdString(),
                    std::format("{} images cannot set τ for a false-rejection rate of {}", inside.size(),
                                *arguments.falseRejection),
                    "A rate α, above 0 and below 1, needs at least 1/α − 1 images.");
    }
    report.tauSource = std::format("fitted on these same {} images for a false-rejection rate of {}",
                                   inside.size(), *arguments.falseRejection);
    report.tauFittedHere = true;
}

std::vector<std::string> notesOn(const std::vector<ScoreSource>& sources, const Analysis& analysis)
{
    std::vector<std::string> notes;
    for (const ScoreSource& source : sources) {
        if (source.set.size() < source.expectedImages) {
            notes.push_back(source.unfinishedNotice());
        }
    }
    if (const auto unreadable = std::ranges::count(analysis.catalogue->entries, false, &Entry::readable);
        unreadable > 0) {
        notes.push_back(std::format("Unreadable images, which are left out: {}.", unreadable));
    }
    if (analysis.trainingImages > 0) {
        notes.push_back(std::format(
            "{} of the images are from a training split, on which the model and its τ may have been "
            "fitted. --split test leaves them out.",
            analysis.trainingImages));
    }
    if (const std::size_t unjudged = analysis.inDistribution.size() - analysis.all.size(); unjudged > 0) {
        notes.push_back(std::format(
            "{} of the images have no label that the classifier knows, so accuracy and calibration "
            "leave them out.",
            unjudged));
    }
    return notes;
}

} // namespace

int run(const EvaluateArguments& arguments)
{
    const std::vector<ScoreSource> sources = readInputs(arguments);
    std::vector<ScoreSet> sets;
    std::map<std::uint32_t, QString> runPaths;
    for (const ScoreSource& source : sources) {
        sets.push_back(source.set);
        if (!source.runPath.isEmpty()) {
            runPaths.emplace(source.set.id, source.runPath);
        }
    }
    EvaluationReport report{.analysis = analyse(std::make_shared<const Catalogue>(makeCatalogue(sets)),
                                                {.split = splitChoice(arguments.split)}),
                            .bins = arguments.bins,
                            .modelHash = sources.front().modelHash};
    const Analysis& analysis = report.analysis;
    if (analysis.inDistribution.size() == 0) {
        throw Error(arguments.input.toStdString(), "there is no scored in-distribution image to evaluate");
    }
    chooseTau(arguments, sources.front(), report);
    report.notes = notesOn(sources, analysis);
    const std::size_t images = analysis.inDistribution.size() + analysis.pooledOod.size();
    report.resampling = {.count = arguments.resamples.value_or(defaultResampling(images).count),
                         .seed = arguments.seed};

    report.measurements = measure(analysis, report.bins, report.resampling);
    if (report.tau) {
        report.measurements.merge(measureAtTau(analysis, *report.tau, report.resampling));
    }
    if (const std::optional<ClassProbabilities> softmax = readClassProbabilities(analysis, runPaths)) {
        report.measurements.merge(measureSoftmax(analysis, *softmax, report.bins, report.resampling));
    } else if (isRunPath(arguments.input) && analysis.all.size() > 0) {
        report.notes.push_back(
            std::format("The softmax's SCE and ACE are left out: they are computed for up to {} "
                        "probabilities (images times classes).",
                        maxClassProbabilities));
    }
    for (const std::string& note : report.notes) {
        printError(note);
    }
    printResult(arguments.json ? asJson(report) : asText(report));
    return exitSuccess;
}

} // namespace apn

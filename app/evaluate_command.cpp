#include "app/commands.h"
#include "app/console.h"
#include "app/evaluation_output.h"
#include "core/domain/error.h"
#include "core/domain/unused_name.h"
#include "core/reporting/scored_input.h"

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
        source.set.name = unusedName(source.set.name, [&](const std::string& name) {
            return std::ranges::any_of(std::span(sources).first(id),
                                       [&](const ScoreSource& other) { return other.set.name == name; });
        });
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
        report.tau = arguments.tau || arguments.score != Score::Confidence ? arguments.tau : input.tau;
        report.tauSource = arguments.tau ? "as given" : "the model's own when the run was scored";
        return;
    }
    const ScoreDistribution& inside = report.analysis->inDistribution;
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

} // namespace

int run(const EvaluateArguments& arguments)
{
    const std::vector<ScoreSource> sources = readInputs(arguments);
    std::vector<ScoreSet> sets;
    sets.reserve(sources.size());
    for (const ScoreSource& source : sources) {
        sets.push_back(source.set);
    }
    EvaluationReport report{.analysis = std::make_shared<const Analysis>(analyse(
                                std::make_shared<const Catalogue>(makeCatalogue(sets, arguments.score)),
                                {.split = splitChoice(arguments.split)})),
                            .bins = arguments.bins,
                            .modelHash = sources.front().modelHash};
    const Analysis& analysis = *report.analysis;
    requireScore(*analysis.catalogue, arguments.score);
    if (analysis.inDistribution.size() == 0) {
        throw Error(arguments.input.toStdString(), "there is no scored in-distribution image to evaluate");
    }
    chooseTau(arguments, sources.front(), report);
    ScoredInput input{.sources = sources, .analysis = report.analysis, .tau = report.tau};
    std::ranges::transform(sets, std::back_inserter(input.ownNames), &ScoreSet::name);
    report.review = reviewOf(input, arguments);
    report.notes = notesOn(input);
    const std::size_t images = analysis.inDistribution.size() + analysis.pooledOod.size();
    report.resampling = {.count = arguments.resamples.value_or(defaultResampling(images).count),
                         .seed = arguments.seed};

    report.measurements = measureAll(input, report.bins, report.resampling);
    if (!report.measurements.contains({.metric = Metric::Sce}) && isRunPath(arguments.input) &&
        analysis.all.size() > 0) {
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

#include "core/reporting/scored_input.h"

#include "core/base/error.h"

#include <algorithm>
#include <format>

namespace apn {

std::string oodName(const ScoredInput& input, std::size_t oodSet)
{
    const auto& sets = input.analysis->ranking->sets;
    return input.ownNames.at(std::ranges::find(sets, input.analysis->ood[oodSet].name, &ScoreSet::name) -
                             sets.begin());
}

const Recalibration* recalibrationOf(const ScoredInput& input)
{
    for (const ScoreSource& source : input.sources) {
        if (source.recalibration) {
            return &*source.recalibration;
        }
    }
    return nullptr;
}

std::optional<double> temperatureOf(const ScoredInput& input)
{
    for (const ScoreSource& source : input.sources) {
        if (!source.set.ood && source.set.classColumns) {
            return source.set.classColumns->temperature;
        }
    }
    return std::nullopt;
}

std::optional<ClassSetQuality> classSetsOf(const ScoredInput& input, double coverage)
{
    const Recalibration* fitted = recalibrationOf(input);
    const ScoreSet& set = input.sources.front().set;
    const bool canFit = set.classColumns && input.analysis->labelled.size() >= fewestTrials;
    const std::optional<ClassProbabilities> softmax =
        fitted != nullptr || canFit ? readClassProbabilities(*input.analysis, runPathsOf(input.sources))
                                    : std::nullopt;
    if (!softmax) {
        return std::nullopt;
    }
    std::vector<bool> seen;
    seen.reserve(set.vocabulary.familiarity.size());
    for (const Familiarity familiarity : set.vocabulary.familiarity) {
        seen.push_back(familiarity == Familiarity::Seen);
    }
    return measureClassSets(*softmax,
                            fitted != nullptr ? std::vector{cutsFor(fitted->classSets, coverage)}
                                              : crossFittedCuts(*softmax, coverage),
                            seen);
}

void requireScore(const RankedImages& ranking, Score score)
{
    if (ranking.score != score && score != Score::Confidence) {
        std::string others;
        for (const Score other : ranking.scores) {
            others += std::format("{}{}", others.empty() ? "" : ", ", infoOf(other).key);
        }
        throw Error({}, std::format("not every image has the score {}", infoOf(score).key),
                    "They have " + others + ".");
    }
}

RunPaths runPathsOf(const std::vector<ScoreSource>& sources)
{
    RunPaths paths;
    for (const ScoreSource& source : sources) {
        if (!source.runPath.isEmpty()) {
            paths.emplace(source.set.id, source.runPath);
        }
    }
    return paths;
}

Measurements measureAll(const ScoredInput& input, std::size_t bins, Resampling resampling, const Job& job)
{
    const Analysis& analysis = *input.analysis;
    Measurements measurements = measure(analysis, bins, resampling, job);
    if (input.tau) {
        measurements.merge(measureAtTau(analysis, *input.tau, resampling));
    }
    if (const std::optional<ClassProbabilities> softmax =
            readClassProbabilities(analysis, runPathsOf(input.sources), job)) {
        measurements.merge(measureSoftmax(analysis, *softmax, bins, resampling, job));
    }
    return measurements;
}

MetricSubject subjectOf(const Analysis& analysis, const MetricKey& key)
{
    const auto marked = [](const std::string& name, bool stored) {
        return stored ? name + " (stored)" : name;
    };
    switch (key.group) {
    case Group::All:
        return {.name = marked(analysis.inName, analysis.inStored), .count = analysis.inDistribution.size()};
    case Group::Ood:
        return {.name = "OOD: " + marked(analysis.ood[key.oodSet].name, analysis.ood[key.oodSet].stored),
                .count = analysis.ood[key.oodSet].scores.size()};
    default:
        return {.name = key.group == Group::Seen ? "Seen classes" : "Unseen classes",
                .count = analysis.outcomesOf(key.group).size()};
    }
}

} // namespace apn

#include "core/reporting/scored_input.h"

#include "core/domain/error.h"

#include <algorithm>
#include <format>

namespace apn {

std::string oodName(const ScoredInput& input, std::size_t oodSet)
{
    const auto& sets = input.analysis->catalogue->sets;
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

void requireScore(const Catalogue& catalogue, Score score)
{
    if (catalogue.score != score) {
        std::string others;
        for (const Score other : catalogue.scores) {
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

std::vector<std::string> notesOn(const ScoredInput& input)
{
    const Analysis& analysis = *input.analysis;
    std::vector<std::string> notes;
    for (const ScoreSource& source : input.sources) {
        if (source.isUnfinished()) {
            notes.push_back(source.unfinishedNotice());
        }
        if (!source.shard.empty()) {
            notes.push_back(
                std::format("{} is only shard {} of its dataset. apnscope merge joins the shards.",
                            source.set.name, source.shard));
        }
    }
    if (const ScoreInfo& score = infoOf(analysis.catalogue->score);
        analysis.catalogue->score != Score::Confidence) {
        notes.push_back(std::format("The confidence here is not p(x), but “{}”{}{}.", score.name,
                                    score.scale.empty() ? "" : ", as ", score.scale));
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

std::vector<std::string> notesOn(const std::vector<ScoredInput>& inputs)
{
    std::vector<std::string> notes;
    for (const ScoredInput& input : inputs) {
        for (const std::string& note : notesOn(input)) {
            notes.push_back(inputs.size() > 1 ? input.analysis->inName + ": " + note : note);
        }
    }
    return notes;
}

MetricSubject subjectOf(const Analysis& analysis, const MetricKey& key)
{
    switch (key.group) {
    case Group::All:
        return {.name = analysis.inName, .count = analysis.inDistribution.size()};
    case Group::Ood:
        return {.name = "OOD: " + analysis.ood[key.oodSet].name,
                .count = analysis.ood[key.oodSet].scores.size()};
    default:
        return {.name = key.group == Group::Seen ? "Seen classes" : "Unseen classes",
                .count = analysis.outcomesOf(key.group).size()};
    }
}

} // namespace apn

#include "core/sets/analysis.h"

#include <algorithm>

namespace apn {
namespace {

std::vector<ClassSummary> summariseClasses(const std::vector<const RankedRow*>& labelled,
                                           std::size_t classCount)
{
    std::vector<ClassSummary> classes(classCount);
    std::vector<std::vector<std::int32_t>> mistakes(classCount);
    for (const RankedRow* entry : labelled) {
        if (entry->trueClass == noIndex) {
            continue;
        }
        ClassSummary& summary = classes[entry->trueClass];
        summary.index = entry->trueClass;
        summary.familiarity = entry->familiarity;
        ++summary.count;
        summary.meanConfidence += entry->unitScore;
        if (entry->correctness == Correctness::Right) {
            ++summary.accuracy;
        } else if (entry->predictedClass != noIndex) {
            mistakes[entry->trueClass].push_back(entry->predictedClass);
        }
    }
    std::erase_if(classes, [](const ClassSummary& summary) { return summary.count == 0; });
    std::vector<std::uint32_t> tally(classCount);
    for (ClassSummary& summary : classes) {
        summary.accuracy /= static_cast<double>(summary.count);
        summary.meanConfidence /= static_cast<double>(summary.count);
        std::uint32_t most = 0;
        for (const std::int32_t predicted : mistakes[summary.index]) {
            if (++tally[predicted] > most) {
                most = tally[predicted];
                summary.mistakenFor = predicted;
            }
        }
        for (const std::int32_t predicted : mistakes[summary.index]) {
            tally[predicted] = 0;
        }
    }
    return classes;
}

} // namespace

void UseCounts::add(Use use, bool knowsTraining)
{
    trained += use == Use::Trained ? 1 : 0;
    calibrated += use == Use::Calibrated ? 1 : 0;
    copies += use == Use::CopyOfTraining ? 1 : 0;
    (knowsTraining ? unusedSplit : trainingSplit) += use == Use::TrainingSplit ? 1 : 0;
}

Analysis analyse(const std::shared_ptr<const RankedImages>& ranking, const Filter& filter,
                 const FilterContext& context)
{
    return analyse(ranking, filter, Matcher(*ranking, filter, context));
}

Analysis analyse(const std::shared_ptr<const RankedImages>& ranking, const Filter& filter,
                 const Matcher& matcher)
{
    Analysis analysis{.ranking = ranking, .filter = filter};
    std::vector<double> inside;
    // Room that stays unused costs nothing, and growing would take most of the time.
    inside.reserve(ranking->rows.size());
    analysis.counted.reserve(ranking->rows.size());
    analysis.labelled.reserve(ranking->rows.size());
    for (RankedOutcomes* outcomes : {&analysis.all, &analysis.seen, &analysis.unseen}) {
        outcomes->reserve(ranking->rows.size());
    }
    std::vector<double> outside;
    std::vector<std::vector<double>> byOodSet(ranking->sets.size());
    std::vector<UseCounts> leftOutOfOodSet(ranking->sets.size());
    std::vector<bool> contributes(ranking->sets.size());
    for (const RankedRow& entry : ranking->rows) {
        const ScoreSet& set = ranking->sets[entry.set];
        if (!matcher.counts(entry)) {
            analysis.unreadable += static_cast<std::size_t>(!entry.readable);
            if (matcher.leavesOut(entry)) {
                (set.ood ? leftOutOfOodSet[entry.set] : analysis.leftOut).add(entry.use, set.knowsTraining);
            }
            continue;
        }
        analysis.counted.push_back(&entry);
        if (set.ood) {
            outside.push_back(entry.unitScore);
            byOodSet[entry.set].push_back(entry.unitScore);
            continue;
        }
        contributes[entry.set] = true;
        inside.push_back(entry.unitScore);
        analysis.included.add(entry.use, set.knowsTraining);
        if (entry.correctness != Correctness::Unknown) {
            analysis.labelled.push_back(&entry);
            analysis.addOutcome(
                {.confidence = entry.unitScore, .correct = entry.correctness == Correctness::Right},
                entry.familiarity);
        }
    }
    for (std::size_t index = 0; index < ranking->sets.size(); ++index) {
        const ScoreSet& set = ranking->sets[index];
        if (set.ood) {
            analysis.ood.push_back({.name = set.name,
                                    .stored = set.stored,
                                    .scores = ScoreDistribution(std::move(byOodSet[index])),
                                    .leftOut = leftOutOfOodSet[index]});
        } else if (contributes[index] || inside.empty()) {
            analysis.inName += (analysis.inName.empty() ? "" : " + ") + set.name;
            analysis.inStored = set.stored;
        }
    }
    analysis.inDistribution = ScoreDistribution(std::move(inside));
    analysis.pooledOod = ScoreDistribution(std::move(outside));
    analysis.classes = summariseClasses(analysis.labelled, ranking->classes.size());
    return analysis;
}

} // namespace apn

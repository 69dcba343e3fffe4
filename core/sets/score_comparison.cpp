#include "core/sets/score_comparison.h"

#include "core/base/on_threads.h"
#include "core/stats/radix_sort.h"
#include "core/stats/smooth_ece.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

double unitScore(const ScoredImage& image, Score score)
{
    return onUnitScale(score, image.score(score).value_or(0));
}

const ScoreSet* heldOutSet(const Analysis& analysis)
{
    return analysis.inStored && !analysis.labelled.empty()
               ? &analysis.ranking->sets[analysis.labelled.front()->set]
               : nullptr;
}

/// The images lie anywhere in memory, so it asks for each well before it is needed.
void forEachRow(std::span<const RankedRow* const> rows, const auto& visit)
{
    constexpr std::size_t ahead = 16;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const ScoredImage* later = rows[std::min(index + ahead, rows.size() - 1)]->image;
        __builtin_prefetch(&later->confidence);
        __builtin_prefetch(&later->trueClass);
        __builtin_prefetch(&later->correctness);
        visit(*rows[index]);
    }
}

void setDistributions(Analysis& ranked, const Analysis& analysis, Score score)
{
    const RankedImages& ranking = *analysis.ranking;
    std::vector<double> inside;
    std::vector<std::vector<double>> bySet(ranking.sets.size());
    forEachRow(analysis.counted, [&](const RankedRow& entry) {
        if (entry.image->score(score)) {
            (ranking.sets[entry.set].ood ? bySet[entry.set] : inside)
                .push_back(unitScore(*entry.image, score));
        }
    });
    ranked.inDistribution = ScoreDistribution(std::move(inside));
    for (std::size_t index = 0; index < ranking.sets.size(); ++index) {
        if (const ScoreSet& set = ranking.sets[index]; set.ood) {
            ranked.ood.push_back({.name = set.name,
                                  .stored = set.stored,
                                  .scores = ScoreDistribution(std::move(bySet[index]))});
        }
    }
}

void setOutcomesBy(Analysis& ranked, const Analysis& analysis, Score score, std::optional<double> tau,
                   bool withStandIns)
{
    std::vector<std::pair<Outcome, Familiarity>> outcomes;
    outcomes.reserve(analysis.labelled.size());
    const auto addLabelled = [&](const ScoredImage& image, Familiarity familiarity) {
        if (!tau || !isOod(unitScore(image, analysis.ranking->score), *tau)) {
            outcomes.emplace_back(Outcome{.confidence = unitScore(image, score),
                                          .correct = image.correctness == Correctness::Right},
                                  familiarity);
        }
    };
    forEachRow(analysis.labelled,
               [&](const RankedRow& entry) { addLabelled(*entry.image, entry.familiarity); });
    if (withStandIns && countsStandIns(analysis)) {
        for (const ScoredImage& image : *heldOutSet(analysis)->standIns) {
            addLabelled(image, Familiarity::Unknown);
        }
    }
    radixSort(outcomes, [](const auto& item) { return item.first.confidence; });
    ranked.all.reserve(outcomes.size());
    for (const auto& [outcome, familiarity] : outcomes) {
        ranked.addOutcome(outcome, familiarity);
    }
}

} // namespace

bool countsStandIns(const Analysis& analysis)
{
    const ScoreSet* set = heldOutSet(analysis);
    return set != nullptr && set->standIns && !set->standIns->empty() &&
           set->size() == analysis.labelled.size();
}

Analysis rankedBy(const Analysis& analysis, Score score, std::optional<double> tau, bool withStandIns)
{
    Analysis ranked{.ranking = analysis.ranking, .inName = analysis.inName, .inStored = analysis.inStored};
    setDistributions(ranked, analysis, score);
    setOutcomesBy(ranked, analysis, score, tau, withStandIns);
    return ranked;
}

Reliability reliabilityOf(const Analysis& analysis, Score score, Group group, Binning binning,
                          std::optional<double> tau)
{
    const Analysis ranked = rankedBy(analysis, score, tau, score != Score::Confidence);
    return ranked.outcomesOf(group).reliability(binning);
}

std::vector<ScorePlaces> disagreementsWith(const Analysis& analysis, Score other)
{
    Analysis byOther;
    setDistributions(byOther, analysis, other);
    const auto placeIn = [](const ScoreDistribution& inside, double score) {
        return (inside.rejectedShare(score) + inside.rejectedShare(std::nextafter(score, 2))) / 2;
    };
    std::vector<ScorePlaces> places;
    forEachRow(analysis.counted, [&](const RankedRow& entry) {
        if (!analysis.ranking->sets[entry.set].stored) {
            places.push_back({.entry = &entry,
                              .own = placeIn(analysis.inDistribution, entry.unitScore),
                              .other = placeIn(byOther.inDistribution, unitScore(*entry.image, other))});
        }
    });
    std::ranges::stable_sort(places, std::greater(),
                             [](const ScorePlaces& one) { return std::abs(one.own - one.other); });
    return places;
}

std::vector<ScoreQuality> compareScores(const Analysis& analysis, std::span<const Score> scores,
                                        std::size_t bins, const Job& job, std::size_t threads)
{
    std::vector<ScoreQuality> qualities;
    for (const Score score : scores) {
        if (analysis.ranking->has(score) && analysis.inDistribution.size() > 0) {
            qualities.push_back({.score = score});
        }
    }
    onThreads(qualities.size(), threads, [&](std::size_t index) {
        job.throwIfStopped();
        ScoreQuality& quality = qualities[index];
        const Score score = quality.score;
        Analysis ranked;
        if (!analysis.ood.empty()) {
            setDistributions(ranked, analysis, score);
        }
        setOutcomesBy(ranked, analysis, score, std::nullopt, true);
        const RankedOutcomes& outcomes = ranked.all;
        quality.labelled = outcomes.size();
        quality.errorAuroc = outcomes.errorAuroc();
        if (outcomes.size() > 0) {
            quality.aurc = outcomes.aurc();
        }
        if (outcomes.size() > 0 && !analysis.ranking->isScaled(score) && score != Score::Centroid) {
            quality.ece = outcomes.reliability({.count = bins}).ece;
            quality.smoothEce = smoothEce(outcomes);
            quality.brier = outcomes.brier();
        }
        for (const OodDistribution& set : ranked.ood) {
            quality.ood.push_back(set.scores.size() == 0
                                      ? std::nullopt
                                      : std::optional(separation(ranked.inDistribution, set.scores)));
        }
    });
    return qualities;
}

} // namespace apn

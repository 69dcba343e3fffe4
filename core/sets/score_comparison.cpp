#include "core/sets/score_comparison.h"

#include "core/stats/smooth_ece.h"

#include <algorithm>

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

} // namespace

bool countsStandIns(const Analysis& analysis)
{
    const ScoreSet* set = heldOutSet(analysis);
    return set != nullptr && set->standIns && !set->standIns->empty() &&
           set->size() == analysis.labelled.size();
}

Analysis rankedBy(const Analysis& analysis, Score score, std::optional<double> tau, bool withStandIns)
{
    const RankedImages& ranking = *analysis.ranking;
    Analysis ranked{.ranking = analysis.ranking, .inName = analysis.inName, .inStored = analysis.inStored};
    std::vector<double> inside;
    std::vector<std::vector<double>> bySet(ranking.sets.size());
    for (const RankedRow* entry : analysis.counted) {
        if (entry->image->score(score)) {
            (ranking.sets[entry->set].ood ? bySet[entry->set] : inside)
                .push_back(unitScore(*entry->image, score));
        }
    }
    ranked.inDistribution = ScoreDistribution(std::move(inside));
    for (std::size_t index = 0; index < ranking.sets.size(); ++index) {
        if (const ScoreSet& set = ranking.sets[index]; set.ood) {
            ranked.ood.push_back({.name = set.name,
                                  .stored = set.stored,
                                  .scores = ScoreDistribution(std::move(bySet[index]))});
        }
    }

    std::vector<std::pair<Outcome, Familiarity>> outcomes;
    const auto addLabelled = [&](const ScoredImage& image, Familiarity familiarity) {
        if (!tau || !isOod(unitScore(image, ranking.score), *tau)) {
            outcomes.emplace_back(Outcome{.confidence = unitScore(image, score),
                                          .correct = image.correctness == Correctness::Right},
                                  familiarity);
        }
    };
    for (const RankedRow* entry : analysis.labelled) {
        addLabelled(*entry->image, entry->familiarity);
    }
    if (withStandIns && countsStandIns(analysis)) {
        for (const ScoredImage& image : *heldOutSet(analysis)->standIns) {
            addLabelled(image, Familiarity::Unknown);
        }
    }
    std::ranges::sort(outcomes, {}, [](const auto& item) { return item.first.confidence; });
    for (const auto& [outcome, familiarity] : outcomes) {
        ranked.addOutcome(outcome, familiarity);
    }
    return ranked;
}

Reliability reliabilityOf(const Analysis& analysis, Score score, Group group, Binning binning,
                          std::optional<double> tau)
{
    const Analysis ranked = rankedBy(analysis, score, tau, score != Score::Confidence);
    return ranked.outcomesOf(group).reliability(binning);
}

std::vector<ScoreQuality> compareScores(const Analysis& analysis, std::span<const Score> scores,
                                        std::size_t bins, const Job& job)
{
    std::vector<ScoreQuality> qualities;
    for (const Score score : scores) {
        job.throwIfStopped();
        if (!analysis.ranking->has(score) || analysis.inDistribution.size() == 0) {
            continue;
        }
        const Analysis ranked = rankedBy(analysis, score);
        const RankedOutcomes& outcomes = ranked.all;
        ScoreQuality& quality = qualities.emplace_back(
            ScoreQuality{.score = score, .labelled = outcomes.size(), .errorAuroc = outcomes.errorAuroc()});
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
    }
    return qualities;
}

} // namespace apn

#include "core/model/class_choice.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace apn {
namespace {

/// A run's softmax has single precision, and can be 0.
double aboveZero(double probability)
{
    return std::max<double>(probability, std::numeric_limits<float>::min());
}

/// γ comes off the softmax among the candidates, as it would for a model that had no other classes.
std::vector<std::size_t> rankCandidates(const OwnAnswer& own, const std::vector<bool>& seen,
                                        const ClassChoice& choice)
{
    std::vector<std::size_t> ranking;
    double share = 0;
    for (std::size_t index = 0; index < own.probabilities.size(); ++index) {
        if (choice.admits(index)) {
            ranking.push_back(index);
            share += own.probabilities[index];
        }
    }
    const double gamma = choice.gamma.value_or(own.gamma) * (choice.candidates.empty() ? 1 : share);
    std::ranges::stable_sort(ranking, std::greater(), [&](std::size_t index) {
        return stacked(own.probabilities[index], seen[index], gamma);
    });
    return ranking;
}

/// The model's own class has p_correct, and the others share the rest by their softmax at the temperature.
std::vector<double> chancesOf(const OwnAnswer& own, double ownChance, const ClassChoice& choice)
{
    constexpr double leastChance = 1e-6; // so that any candidates have something to share
    std::vector<double> chances(own.probabilities.size());
    double others = 0;
    for (std::size_t index = 0; index < chances.size(); ++index) {
        if (index != own.predictedClass) {
            chances[index] =
                std::pow(aboveZero(own.probabilities[index]), 1 / own.recalibration->temperature);
            chances[index] = std::max(chances[index], std::numeric_limits<double>::min());
            others += chances[index];
        }
    }
    const double kept = std::clamp(ownChance, leastChance, 1 - leastChance);
    double total = 0;
    for (std::size_t index = 0; index < chances.size(); ++index) {
        const double chance = index == own.predictedClass ? kept : chances[index] / others * (1 - kept);
        chances[index] = choice.admits(index) ? chance : 0;
        total += chances[index];
    }
    for (double& chance : chances) {
        chance /= total;
    }
    return chances;
}

/// The fit is in proportion to the logit, and a logit follows from the largest one and the softmax.
void fitBestCandidate(ScoreValues& scores, const OwnAnswer& own, std::span<const std::size_t> candidates)
{
    const std::optional<double> fit = scores[Score::ClassFit];
    const double largest = scores[Score::MaxLogit].value_or(0);
    if (fit && largest != 0) {
        const auto softmaxOf = [&](std::size_t index) { return aboveZero(own.probabilities[index]); };
        const double best = softmaxOf(std::ranges::max(candidates, {}, softmaxOf));
        scores.set(Score::ClassFit,
                   *fit * (largest + std::log(best / std::ranges::max(own.probabilities))) / largest);
    }
}

} // namespace

Decision decide(const OwnAnswer& own, const std::vector<bool>& seen, const ClassChoice& choice,
                ScoreValues& scores)
{
    Decision decision{.ranking = rankCandidates(own, seen, choice)};
    if (const std::optional<double> chance = scores[Score::Chance]; chance && own.recalibration != nullptr) {
        decision.chances = chancesOf(own, *chance, choice);
    }
    if (choice == ClassChoice()) {
        return decision;
    }
    const std::size_t predicted = decision.ranking.front();
    scores.set(Score::ClassProbability, own.probabilities[predicted]);
    scores.set(Score::Chance,
               decision.chances.empty() ? std::nullopt : std::optional(decision.chances[predicted]));
    for (const Score way : recalibrations()) {
        scores.set(way, std::nullopt);
    }
    fitBestCandidate(scores, own, decision.ranking);
    return decision;
}

bool isLikeNoClass(const ScoreValues& scores, const std::optional<Recalibration>& recalibration)
{
    const std::optional<double> fit = scores[Score::ClassFit];
    return fit && recalibration && recalibration->leastFit && *fit < *recalibration->leastFit;
}

} // namespace apn

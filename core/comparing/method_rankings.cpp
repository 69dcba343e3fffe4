#include "core/comparing/method_rankings.h"

namespace apn {

MethodRanker::MethodRanker(const MethodResults& results, std::size_t method, std::size_t seed)
{
    // Those of one OOD set, or else the test images of the round's own classes.
    const auto sorted = [&](const Round& round, std::optional<std::size_t> set, bool byScore) {
        Entries entries;
        for (std::size_t index = 0; index < results.images.size(); ++index) {
            const PlannedImage& image = results.images[index];
            const MethodAnswer& answer = round.answers[method][index];
            if (set ? results.isInOodSet(image, *set, round) : MethodResults::isInside(image, round)) {
                const double value =
                    byScore ? onUnitScale(comparedMethods()[method].score, answer.score) : answer.confidence;
                entries.push_back(
                    {.outcome = {.confidence = value, .correct = answer.predicted == image.classIndex},
                     .image = index});
            }
        }
        std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.outcome.confidence; });
        return entries;
    };
    m_byConfidence = sorted(results.rounds[seed], std::nullopt, false);
    m_byScore = sorted(results.rounds[seed], std::nullopt, true);
    for (std::size_t set = 0; set < results.oodNames.size(); ++set) {
        const Round& round = (results.isLeftOutSet(set) ? results.withoutClasses : results.rounds)[seed];
        m_ood.emplace_back(sorted(round, std::nullopt, true), sorted(round, set, true));
    }
}

MethodRanking MethodRanker::ranking(std::span<const std::uint8_t> counts) const
{
    const auto forEachDrawn = [counts](const Entries& entries, const auto& take) {
        for (const Entry& entry : entries) {
            for (int copies = counts.empty() ? 1 : counts[entry.image]; copies > 0; --copies) {
                take(entry.outcome);
            }
        }
    };
    const auto distribution = [&](const Entries& entries) {
        std::vector<double> scores;
        forEachDrawn(entries, [&](Outcome outcome) { scores.push_back(outcome.confidence); });
        return ScoreDistribution(std::move(scores));
    };
    MethodRanking ranked;
    forEachDrawn(m_byConfidence, [&](Outcome outcome) { ranked.byConfidence.append(outcome); });
    forEachDrawn(m_byScore, [&](Outcome outcome) { ranked.byScore.append(outcome); });
    for (const auto& [inside, outside] : m_ood) {
        ranked.ood.push_back({.inside = distribution(inside), .outside = distribution(outside)});
    }
    return ranked;
}

} // namespace apn

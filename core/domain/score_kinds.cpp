#include "core/domain/score_kinds.h"

#include <algorithm>
#include <cmath>
#include <numbers>

// Marks a text for lupdate. The window translates it.
#define QT_TRANSLATE_NOOP(context, text) text

namespace apn {

const ScoreInfo& infoOf(Score score)
{
    // In the order of the enumeration.
    static constexpr std::array<ScoreInfo, scoreCount> table{{
        {.key = "confidence",
         .name = QT_TRANSLATE_NOOP("Score", "Confidence p(x)"),
         .definition = QT_TRANSLATE_NOOP("Score", "The best match to any prototype.")},
        {.key = "p_correct",
         .name = QT_TRANSLATE_NOOP("Score", "Chance of being right"),
         .definition = QT_TRANSLATE_NOOP(
             "Score", "The chance that the predicted class is right: the recalibration that did best on "
                      "held-out images.")},
        {.key = "class_probability",
         .name = QT_TRANSLATE_NOOP("Score", "Softmax of the class"),
         .definition = QT_TRANSLATE_NOOP(
             "Score", "The predicted class's softmax. It is not the largest where γ decided the class.")},
        {.key = "max_softmax",
         .name = QT_TRANSLATE_NOOP("Score", "Maximum softmax"),
         .definition = QT_TRANSLATE_NOOP("Score", "The largest softmax, before γ.")},
        {.key = "max_logit",
         .name = QT_TRANSLATE_NOOP("Score", "Maximum logit"),
         .definition = QT_TRANSLATE_NOOP("Score", "The largest logit."),
         .scale = "1/2 + atan(logit / 10) / π"},
        {.key = "entropy",
         .name = QT_TRANSLATE_NOOP("Score", "Entropy"),
         .definition = QT_TRANSLATE_NOOP("Score", "The entropy of the softmax, in nats. Lower is surer."),
         .scale = "exp(−entropy)"},
        {.key = "energy",
         .name = QT_TRANSLATE_NOOP("Score", "Energy"),
         .definition = QT_TRANSLATE_NOOP("Score", "−log Σ exp(logit). Lower is surer."),
         .scale = "1/2 − atan(energy / 10) / π"},
        {.key = "nearest_neighbour",
         .name = QT_TRANSLATE_NOOP("Score", "Nearest neighbour"),
         .definition = QT_TRANSLATE_NOOP(
             "Score", "The distance to the nearest stored training image, between mean features of unit "
                      "length. Lower is surer."),
         .scale = "1 − distance / 2"},
        {.key = "mahalanobis",
         .name = QT_TRANSLATE_NOOP("Score", "Mahalanobis"),
         .definition = QT_TRANSLATE_NOOP(
             "Score", "The distance of the mean feature to the nearest seen class's centroid, under a "
                      "covariance that the classes share. Lower is surer."),
         .scale = "20 / (20 + distance)"},
        {.key = "duq_style",
         .name = QT_TRANSLATE_NOOP("Score", "DUQ-style centroid"),
         .definition = QT_TRANSLATE_NOOP(
             "Score", "A Gaussian kernel of the distance to the nearest seen class's centroid. It is in the "
                      "style of DUQ only: DUQ proper is a training method.")},
        {.key = "p_isotonic",
         .name = QT_TRANSLATE_NOOP("Score", "p(x), isotonic"),
         .definition =
             QT_TRANSLATE_NOOP("Score", "p(x) through a rising curve that was fitted on held-out images.")},
        {.key = "p_logistic",
         .name = QT_TRANSLATE_NOOP("Score", "p(x), logistic"),
         .definition =
             QT_TRANSLATE_NOOP("Score", "p(x) through a logistic curve that was fitted on held-out images.")},
        {.key = "p_temperature",
         .name = QT_TRANSLATE_NOOP("Score", "Softmax, temperature"),
         .definition = QT_TRANSLATE_NOOP(
             "Score", "The predicted class's softmax at a temperature that was fitted on held-out images.")},
        {.key = "p_combined",
         .name = QT_TRANSLATE_NOOP("Score", "Combined"),
         .definition = QT_TRANSLATE_NOOP(
             "Score", "A logistic model of p(x) and the class scores that was fitted on held-out images.")},
    }};
    return table.at(static_cast<std::size_t>(score));
}

std::optional<Score> scoreCalled(std::string_view key)
{
    const auto found = std::ranges::find(allScores(), key, [](Score score) { return infoOf(score).key; });
    return found == allScores().end() ? std::nullopt : std::optional(*found);
}

std::span<const Score> allScores()
{
    static constexpr auto scores = [] {
        std::array<Score, scoreCount> values{};
        std::ranges::generate(values, [next = 0]() mutable { return static_cast<Score>(next++); });
        return values;
    }();
    return scores;
}

std::span<const Score> comparedScores()
{
    return allScores().first(static_cast<std::size_t>(Score::Isotonic));
}

std::span<const Score> recalibrations()
{
    return allScores().subspan(comparedScores().size());
}

double onUnitScale(Score score, double value)
{
    // An arctangent, because a sigmoid would round large logits to one value and lose their order.
    const auto squashed = [](double logit) { return 0.5 + (std::atan(logit / 10) / std::numbers::pi); };
    switch (score) {
    case Score::MaxLogit:
        return squashed(value);
    case Score::Energy:
        return squashed(-value);
    case Score::Entropy:
        return std::exp(-std::max(value, 0.0));
    case Score::Neighbour:
        return std::clamp(1 - (value / 2), 0.0, 1.0);
    case Score::Mahalanobis:
        return 20 / (20 + std::max(value, 0.0));
    default:
        return std::clamp(value, 0.0, 1.0);
    }
}

} // namespace apn

#include "core/model/score_kinds.h"

#include "core/model/distances.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

// Marks a text for lupdate. The window translates it.
#define QT_TRANSLATE_NOOP(context, text) text

namespace apn {

namespace {

double entropyOf(const ScoreInputs& image)
{
    double entropy = 0;
    for (const double probability : image.probabilities) {
        entropy -= probability > 0 ? probability * std::log(probability) : 0;
    }
    return entropy;
}

/// An arctangent, because a sigmoid would round large logits to one value and lose their order.
double squashed(double logit)
{
    return 0.5 + (std::atan(logit / 10) / std::numbers::pi);
}

double fromNats(double nats)
{
    return std::exp(-std::max(nats, 0.0));
}

double classFitOf(const ScoreInputs& image)
{
    const std::span<const float> scores = image.attributeScores;
    const double length = std::sqrt(std::inner_product(scores.begin(), scores.end(), scores.begin(), 0.0));
    return length > 0 ? std::ranges::max(image.logits) / length : 0;
}

// The rows that Score names come first, in its order. Add a new one at the end.
constexpr auto scoreDefinitions = std::to_array<ScoreDefinition>({
    {.key = "confidence",
     .name = QT_TRANSLATE_NOOP("Score", "Confidence p(x)"),
     .definition = QT_TRANSLATE_NOOP("Score", "The best match to any prototype."),
     .needs = Needs::Prototypes},
    {.key = "p_correct",
     .name = QT_TRANSLATE_NOOP("Score", "Chance of being right"),
     .definition = QT_TRANSLATE_NOOP(
         "Score", "The chance that the predicted class is right: the recalibration that did best on "
                  "held-out images."),
     .needs = Needs::Recalibration},
    {.key = "class_probability",
     .name = QT_TRANSLATE_NOOP("Score", "Softmax of the class"),
     .definition = QT_TRANSLATE_NOOP(
         "Score", "The predicted class's softmax. It is not the largest where γ decided the class."),
     .compute = [](const ScoreInputs& image) { return image.probabilities[image.predictedClass]; }},
    {.key = "max_softmax",
     .name = QT_TRANSLATE_NOOP("Score", "Maximum softmax"),
     .definition = QT_TRANSLATE_NOOP("Score", "The largest softmax, before γ."),
     .compute = [](const ScoreInputs& image) { return std::ranges::max(image.probabilities); }},
    {.key = "max_logit",
     .name = QT_TRANSLATE_NOOP("Score", "Maximum logit"),
     .definition = QT_TRANSLATE_NOOP("Score", "The largest logit."),
     .compute = [](const ScoreInputs& image) { return std::ranges::max(image.logits); },
     .toUnit = squashed,
     .scale = "1/2 + atan(logit / 10) / π"},
    {.key = "entropy",
     .name = QT_TRANSLATE_NOOP("Score", "Entropy"),
     .definition = QT_TRANSLATE_NOOP("Score", "The entropy of the softmax, in nats. Lower is surer."),
     .compute = entropyOf,
     .toUnit = fromNats,
     .scale = "exp(−entropy)"},
    {.key = "energy",
     .name = QT_TRANSLATE_NOOP("Score", "Energy"),
     .definition = QT_TRANSLATE_NOOP("Score", "−log Σ exp(logit). Lower is surer."),
     .compute =
         [](const ScoreInputs& image) {
             return std::log(std::ranges::max(image.probabilities)) - std::ranges::max(image.logits);
         },
     .toUnit = [](double value) { return squashed(-value); },
     .scale = "1/2 − atan(energy / 10) / π"},
    {.key = "nearest_neighbour",
     .name = QT_TRANSLATE_NOOP("Score", "Nearest neighbour"),
     .definition = QT_TRANSLATE_NOOP(
         "Score", "The distance to the nearest stored training image, between mean features of unit "
                  "length. Lower is surer."),
     .needs = Needs::Embedding,
     .compute = [](const ScoreInputs& image) { return image.distances->neighbour; },
     .toUnit = [](double value) { return 1 - (value / 2); },
     .scale = "1 − distance / 2"},
    {.key = "mahalanobis",
     .name = QT_TRANSLATE_NOOP("Score", "Mahalanobis"),
     .definition = QT_TRANSLATE_NOOP(
         "Score", "The distance of the mean feature to the nearest seen class's centroid, under a "
                  "covariance that the classes share. Lower is surer."),
     .needs = Needs::Embedding,
     .compute = [](const ScoreInputs& image) { return image.distances->mahalanobis; },
     .toUnit = [](double value) { return 20 / (20 + std::max(value, 0.0)); },
     .scale = "20 / (20 + distance)"},
    {.key = "duq_style",
     .name = QT_TRANSLATE_NOOP("Score", "DUQ-style centroid"),
     .definition = QT_TRANSLATE_NOOP(
         "Score", "A Gaussian kernel of the distance to the nearest seen class's centroid. It is in the "
                  "style of DUQ only: DUQ proper is a training method."),
     .needs = Needs::Embedding,
     .compute = [](const ScoreInputs& image) { return image.distances->centroidKernel; }},
    {.key = "p_isotonic",
     .name = QT_TRANSLATE_NOOP("Score", "p(x), isotonic"),
     .definition =
         QT_TRANSLATE_NOOP("Score", "p(x) through a rising curve that was fitted on held-out images."),
     .needs = Needs::Recalibration},
    {.key = "p_logistic",
     .name = QT_TRANSLATE_NOOP("Score", "p(x), logistic"),
     .definition =
         QT_TRANSLATE_NOOP("Score", "p(x) through a logistic curve that was fitted on held-out images."),
     .needs = Needs::Recalibration},
    {.key = "p_temperature",
     .name = QT_TRANSLATE_NOOP("Score", "Softmax, temperature"),
     .definition = QT_TRANSLATE_NOOP(
         "Score", "The predicted class's softmax at a temperature that was fitted on held-out images."),
     .needs = Needs::Recalibration},
    {.key = "p_combined",
     .name = QT_TRANSLATE_NOOP("Score", "Combined"),
     .definition = QT_TRANSLATE_NOOP(
         "Score", "A logistic model of p(x) and the class scores that was fitted on held-out images."),
     .needs = Needs::Recalibration},
    {.key = "class_fit",
     .name = QT_TRANSLATE_NOOP("Score", "Class fit"),
     .definition = QT_TRANSLATE_NOOP(
         "Score", "The cosine between the image's attribute scores and the description of the class that "
                  "fits them best."),
     .needs = Needs::ClassHead,
     .compute = classFitOf,
     .toUnit = [](double value) { return (value + 1) / 2; },
     .scale = "(cosine + 1) / 2"},
    {.key = "linear_softmax",
     .name = QT_TRANSLATE_NOOP("Score", "Softmax with a temperature"),
     .definition = QT_TRANSLATE_NOOP(
         "Score",
         "The largest softmax of a linear head, at a temperature that was fitted on held-out images."),
     .needs = Needs::Comparison},
    {.key = "duq_kernel",
     .name = QT_TRANSLATE_NOOP("Score", "DUQ"),
     .definition = QT_TRANSLATE_NOOP("Score", "The kernel of the nearest of DUQ's centroids."),
     .needs = Needs::Comparison},
    {.key = "ldu_uncertainty",
     .name = QT_TRANSLATE_NOOP("Score", "LDU, uncertainty head"),
     .definition = QT_TRANSLATE_NOOP("Score", "The output of LDU's uncertainty head. Lower is surer."),
     .needs = Needs::Comparison,
     .toUnit = [](double value) { return 1 - value; },
     .scale = "1 − uncertainty"},
    {.key = "ldu_softmax",
     .name = QT_TRANSLATE_NOOP("Score", "LDU, softmax"),
     .definition = QT_TRANSLATE_NOOP("Score", "The largest softmax of LDU's classifier."),
     .needs = Needs::Comparison},
    {.key = "ensemble_entropy",
     .name = QT_TRANSLATE_NOOP("Score", "Ensemble, entropy"),
     .definition = QT_TRANSLATE_NOOP(
         "Score", "The entropy of the mean softmax of five heads, in nats. Lower is surer."),
     .needs = Needs::Comparison,
     .toUnit = fromNats,
     .scale = "exp(−entropy)"},
    {.key = "ensemble_information",
     .name = QT_TRANSLATE_NOOP("Score", "Ensemble, mutual information"),
     .definition = QT_TRANSLATE_NOOP("Score", "How much five heads disagree, in nats. Lower is surer."),
     .needs = Needs::Comparison,
     .toUnit = fromNats,
     .scale = "exp(−information)"},
    {.key = "dropout_entropy",
     .name = QT_TRANSLATE_NOOP("Score", "MC dropout"),
     .definition = QT_TRANSLATE_NOOP(
         "Score", "The entropy of the mean softmax of 30 passes with dropout, in nats. Lower is surer."),
     .needs = Needs::Comparison,
     .toUnit = fromNats,
     .scale = "exp(−entropy)"},
    {.key = "one_vs_all",
     .name = QT_TRANSLATE_NOOP("Score", "One-vs-all"),
     .definition = QT_TRANSLATE_NOOP(
         "Score", "The largest of the classes' own probabilities, each from the distance to its centre."),
     .needs = Needs::Comparison},
});
static_assert(scoreDefinitions.size() <= mostScores, "Raise mostScores.");

} // namespace

const ScoreDefinition& infoOf(Score score)
{
    return scoreDefinitions.at(static_cast<std::size_t>(score));
}

std::optional<Score> scoreCalled(std::string_view key)
{
    const auto found = std::ranges::find(allScores(), key, [](Score score) { return infoOf(score).key; });
    return found == allScores().end() ? std::nullopt : std::optional(*found);
}

std::span<const Score> allScores()
{
    static constexpr auto scores = [] {
        std::array<Score, scoreDefinitions.size()> values{};
        std::ranges::generate(values, [next = 0]() mutable { return static_cast<Score>(next++); });
        return values;
    }();
    return scores;
}

std::span<const Score> modelScores()
{
    static const std::vector<Score> scores = [] {
        std::vector<Score> own;
        std::ranges::copy_if(allScores(), std::back_inserter(own),
                             [](Score score) { return infoOf(score).needs != Needs::Comparison; });
        return own;
    }();
    return scores;
}

std::span<const Score> comparedScores()
{
    static const std::vector<Score> scores = [] {
        std::vector<Score> others;
        std::ranges::set_difference(allScores(), recalibrations(), std::back_inserter(others));
        return others;
    }();
    return scores;
}

std::span<const Score> recalibrations()
{
    static constexpr std::array scores{Score::Isotonic, Score::Logistic, Score::Temperature, Score::Combined};
    return scores;
}

double onUnitScale(Score score, double value)
{
    const auto toUnit = infoOf(score).toUnit;
    return std::clamp(toUnit != nullptr ? toUnit(value) : value, 0.0, 1.0);
}

ScoreValues computeScores(const ScoreInputs& inputs)
{
    ScoreValues scores;
    for (const Score score : allScores()) {
        const ScoreDefinition& definition = infoOf(score);
        if (definition.needs == Needs::Logits ||
            (definition.needs == Needs::Embedding && inputs.reference != nullptr) ||
            (definition.needs == Needs::ClassHead && !inputs.attributeScores.empty())) {
            scores.set(score, definition.compute(inputs));
        }
    }
    return scores;
}

} // namespace apn

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace apn {

struct Distances;
struct Reference;

/// A number that says how sure the model is of an image: the place of a row in the table of score_kinds.cpp.
/// The first rows have names here, and a further one needs none.
enum class Score : std::uint8_t {
    Confidence, ///< p(x)
    Chance,     ///< p_correct: the best of the four recalibrations
    ClassProbability,
    MaxSoftmax,
    MaxLogit,
    Entropy,
    Energy,
    Neighbour,
    Mahalanobis,
    Centroid,
    // The recalibrations
    Isotonic,
    Logistic,
    Temperature,
    Combined,
    // Of models with attributes
    ClassFit,
    // Of the other methods in a comparison
    LinearSoftmax,
    Duq,
    Ldu,
    LduSoftmax,
    EnsembleEntropy,
    EnsembleInformation,
    DropoutEntropy,
    OneVsAll,
};

/// The room that each image has for scores.
inline constexpr std::size_t mostScores = 23;

/// What a score is computed from.
struct ScoreInputs
{
    std::span<const double> logits;
    std::span<const double> probabilities; ///< their softmax
    std::size_t predictedClass = 0;
    std::span<const float> embedding;
    const Reference* reference = nullptr;   ///< of the training images, if the model keeps one
    const Distances* distances = nullptr;   ///< of the embedding from that reference
    std::span<const float> attributeScores; ///< g, if it comes from a class head
};

enum class Needs : std::uint8_t {
    Logits,
    Embedding,     ///< with the reference and the distances
    ClassHead,     ///< its attribute scores
    Prototypes,    ///< p(x), which the explanation has
    Recalibration, ///< addChances() sets these together
    Comparison,    ///< a head that only a comparison of methods fits, so that only tables have it
};

struct ScoreDefinition
{
    std::string_view key; ///< in files and on the command line, so none may change
    std::string_view name;
    std::string_view definition;
    Needs needs = Needs::Logits;
    double (*compute)(const ScoreInputs&) = nullptr; ///< for those that need only ScoreInputs
    /// To a number between 0 and 1 that keeps the order, with the surest highest. Null if it is one already.
    double (*toUnit)(double) = nullptr;
    std::string_view scale; ///< toUnit as a formula
};

const ScoreDefinition& infoOf(Score score);
std::optional<Score> scoreCalled(std::string_view key);

/// In the order of the table.
std::span<const Score> allScores();
/// Those that a model can give.
std::span<const Score> modelScores();
/// All but the recalibrations, for which Chance stands.
std::span<const Score> comparedScores();
std::span<const Score> recalibrations();

/// Puts a score between 0 and 1 with the surest highest, and keeps its order. Thresholds, filters and plots
/// use this scale.
double onUnitScale(Score score, double value);

/// An image's scores other than p(x), in their own units. Those that the model cannot give are absent.
class ScoreValues
{
public:
    std::optional<double> operator[](Score score) const
    {
        const float value = m_values.at(static_cast<std::size_t>(score));
        return value == absent ? std::nullopt : std::optional<double>(value);
    }
    void set(Score score, std::optional<double> value)
    {
        m_values.at(static_cast<std::size_t>(score)) = static_cast<float>(value.value_or(absent));
    }

    bool operator==(const ScoreValues&) const = default;

private:
    static constexpr float absent = -0x1p127F;
    std::array<float, mostScores> m_values = [] {
        std::array<float, mostScores> values{};
        values.fill(absent);
        return values;
    }();
};

/// Every score that the inputs are enough for.
ScoreValues computeScores(const ScoreInputs& inputs);

/// Any one score, p(x) included.
inline std::optional<double> scoreOf(double confidence, const ScoreValues& scores, Score score)
{
    return score == Score::Confidence ? confidence : scores[score];
}

} // namespace apn

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace apn {

/// A number that says how sure the model is of an image. All come from one forward pass.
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
};

inline constexpr std::size_t scoreCount = static_cast<std::size_t>(Score::Combined) + 1;

struct ScoreInfo
{
    std::string_view key; ///< in files and on the command line, so none may change
    std::string_view name;
    std::string_view definition;
    std::string_view scale; ///< how onUnitScale() maps it; empty where that changes nothing
};

const ScoreInfo& infoOf(Score score);
std::optional<Score> scoreCalled(std::string_view key);

/// In the order of the enumeration.
std::span<const Score> allScores();
/// Those before the recalibrations, for which Chance stands.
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
    std::array<float, scoreCount> m_values = [] {
        std::array<float, scoreCount> values{};
        values.fill(absent);
        return values;
    }();
};

/// Any one score, p(x) included.
inline std::optional<double> scoreOf(double confidence, const ScoreValues& scores, Score score)
{
    return score == Score::Confidence ? confidence : scores[score];
}

} // namespace apn

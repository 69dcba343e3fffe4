#include "core/model/model.h"

namespace apn {

Traits traitsFrom(const Matrix& attributeValues)
{
    Traits traits(attributeValues.columns);
    for (std::size_t attribute = 0; attribute < attributeValues.rows; ++attribute) {
        for (std::size_t index = 0; index < traits.size(); ++index) {
            if (attributeValues.at(attribute, index) >= 0.5F) {
                traits[index].push_back(static_cast<std::int32_t>(attribute));
            }
        }
    }
    return traits;
}

std::string framingInWords(const Preprocessing& input)
{
    const bool whole = input.framing == Framing::Whole;
    const std::string resized = (whole ? "both sides " : "shorter side ") + std::to_string(input.shorterSide);
    return whole && input.cropSide == input.shorterSide
               ? resized + ", no crop"
               : resized + ", centre crop " + std::to_string(input.cropSide);
}

ScoreDistribution distributionOf(std::span<const CalibrationScores> images, Score score)
{
    std::vector<double> values;
    for (const CalibrationScores& image : images) {
        const std::optional<double> value = scoreOf(image.confidence, image.scores, score);
        if (!value) {
            return {};
        }
        values.push_back(onUnitScale(score, *value));
    }
    return ScoreDistribution(std::move(values));
}

std::optional<double> Model::tau(Score score) const
{
    if (!calibration) {
        return std::nullopt;
    }
    return score == Score::Confidence
               ? calibration->tau
               : distributionOf(calibration->heldOut, score).thresholdFor(calibration->falseRejection);
}

} // namespace apn

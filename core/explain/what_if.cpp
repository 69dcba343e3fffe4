#include "core/explain/what_if.h"

#include "core/model/classification.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

std::array<float, AttributeLevelCount> levelsOf(const Explanation& explanation, const Model& model,
                                                std::size_t attribute)
{
    std::array<float, AttributeLevelCount> levels{};
    if (model.reference) {
        std::ranges::copy(model.reference->levels.row(attribute), levels.begin());
        return levels;
    }
    const auto [leastScore, mostScore] = std::ranges::minmax(explanation.output.attributeScores);
    const auto cosineOf = [&](std::size_t index) {
        return std::ranges::max(explanation.output.similarities.row(index));
    };
    return {leastScore, mostScore, cosineOf(explanation.attributeRanking.back()),
            cosineOf(explanation.attributeRanking.front())};
}

} // namespace

Explanation withEdits(const Explanation& explanation, const Model& model, const AttributeEdits& edits,
                      const ClassChoice& choice)
{
    ClassifierOutput output = explanation.output;
    for (const auto& [attribute, level] : edits) {
        const auto levels = levelsOf(explanation, model, attribute);
        const auto share = static_cast<float>(level.value_or(0));
        output.attributeScores[attribute] =
            level ? std::lerp(levels[LeastScore], levels[MostScore], share) : 0;
        const float peak = level ? std::lerp(levels[LeastCosine], levels[MostCosine], share) : -1;
        const float shift = peak - std::ranges::max(output.similarities.row(attribute));
        for (std::size_t cell = 0; cell < output.similarities.columns; ++cell) {
            output.similarities.at(attribute, cell) += shift;
        }
    }
    if (!model.isImported()) {
        output.logits = classLogits(output.attributeScores, model.classes);
    }
    return explain(std::move(output), model, explanation.crop, choice);
}

double levelOf(const Explanation& explanation, const Model& model, std::size_t attribute)
{
    const auto levels = levelsOf(explanation, model, attribute);
    return ValueRange{.low = levels[LeastScore], .high = levels[MostScore]}.fraction(
        explanation.output.attributeScores[attribute]);
}

RgbImage masked(RgbImage crop, std::span<const Region> regions, const Preprocessing& preprocessing)
{
    std::array<std::uint8_t, RgbImage::channels> colour{};
    std::ranges::transform(preprocessing.mean, colour.begin(), [](float mean) {
        return static_cast<std::uint8_t>(std::lround(255 * std::clamp(mean, 0.0F, 1.0F)));
    });
    const auto pixel = [](double fraction, int length) {
        return static_cast<int>(std::lround(std::clamp(fraction, 0.0, 1.0) * length));
    };
    for (const auto& [from, to] : regions) {
        for (int y = pixel(from.y, crop.size.height); y < pixel(to.y, crop.size.height); ++y) {
            for (int x = pixel(from.x, crop.size.width); x < pixel(to.x, crop.size.width); ++x) {
                std::ranges::copy(colour, &crop.pixels[crop.offset(x, y)]);
            }
        }
    }
    return crop;
}

} // namespace apn

#include "core/training/tuning_recipe.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace apn {

Rates TuningRecipe::ratesAt(std::int64_t step, std::int64_t stepsPerEpoch) const
{
    if (preset == nullptr) {
        const double remaining =
            1 - (static_cast<double>(step) / static_cast<double>(epochs * stepsPerEpoch));
        return {.heads = 1e-4 * remaining, .backbone = 1e-5 * remaining};
    }
    const std::int64_t epoch = step / stepsPerEpoch;
    if (epoch < preset->warmUpEpochs) {
        return {.heads = preset->warmUpRate};
    }
    const std::int64_t decades = epoch / 10;
    const double rate = preset->laterRate * std::pow(0.8, decades);
    return {.heads = rate, .backbone = rate};
}

TuningRecipe tuningRecipe(const Preset* preset, std::vector<std::int64_t> groups)
{
    if (preset == nullptr) {
        return {.objective = {.decorrelation = {.prototypes = 0.1},
                              .compactness = 0.01,
                              .groups = std::move(groups)},
                .epochs = 10,
                .batchSize = 32};
    }
    if (!preset->grouped) {
        std::ranges::fill(groups, 0);
    }
    return {.preset = preset,
            .objective = {.published = true,
                          .squaredError = preset->squaredError,
                          .decorrelation = preset->decorrelation,
                          .compactness = preset->compactness,
                          .groups = std::move(groups)},
            .epochs = 30,
            .batchSize = 64};
}

Heads publishedStart(const Preset& preset, std::size_t attributes, std::size_t width, std::uint64_t seed)
{
    std::mt19937_64 random(seed);
    const auto uniform = [&] {
        Matrix matrix = Matrix::zeros(attributes, width);
        std::ranges::generate(matrix.values,
                              [&] { return std::uniform_real_distribution(0.0F, 2e-4F)(random); });
        return matrix;
    };
    return {.prototypes = uniform(), .classWeights = uniform(), .pooling = preset.pooling};
}

} // namespace apn

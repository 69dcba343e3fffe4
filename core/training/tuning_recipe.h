#pragma once

#include "core/model_files/presets.h"

namespace apn {

/// How the whole network is trained. docs/training.md has the numbers.
struct TuningRecipe
{
    const Preset* preset = nullptr; ///< null for our own recipe
    Objective objective;
    std::int64_t epochs = 0;
    std::int64_t batchSize = 0;

    /// For the step of that number, from 0.
    Rates ratesAt(std::int64_t step, std::int64_t stepsPerEpoch) const;
};

/// The published recipe with this preset, or ours without one. `groups` is from attributeGroups().
TuningRecipe tuningRecipe(const Preset* preset, std::vector<std::int64_t> groups);

/// The heads that the published recipe starts from.
Heads publishedStart(const Preset& preset, std::size_t attributes, std::size_t width, std::uint64_t seed);

} // namespace apn

#pragma once

#include "core/network/fitting/fine_tuner.h"

#include <string_view>

namespace apn {

/// The settings of one of the published models, which its checkpoint does not hold.
struct Preset
{
    std::string_view name; ///< "cub", "awa2" or "sun"
    std::size_t attributes = 0;
    std::size_t seenClasses = 0;
    std::size_t unseenClasses = 0;
    Pooling pooling = Pooling::Average;
    double gamma = 0;

    // Its training.
    int warmUpEpochs = 0;
    double warmUpRate = 0;
    double laterRate = 0;
    PerHead squaredError;
    PerHead decorrelation;
    bool grouped = true; ///< whether the decorrelation's norm is taken per attribute group
    double compactness = 0;
};

std::span<const Preset> presets();

/// The preset of that name or, without a name, the one with that many attributes. Null if there is none.
/// Throws Error for a name that none has.
const Preset* findPreset(std::string_view name, std::size_t attributes);

} // namespace apn

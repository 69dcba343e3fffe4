#include "core/model_files/presets.h"

#include "core/base/error.h"

#include <algorithm>

namespace apn {

std::span<const Preset> presets()
{
    static constexpr std::array all{Preset{.name = "cub",
                                           .attributes = 312,
                                           .seenClasses = 150,
                                           .unseenClasses = 50,
                                           .pooling = Pooling::Maximum,
                                           .gamma = 0.7,
                                           .warmUpEpochs = 6,
                                           .warmUpRate = 1e-4,
                                           .laterRate = 1e-6,
                                           .squaredError = {.classHead = 1e-2, .prototypes = 1e-1},
                                           .decorrelation = {.classHead = 5e-5, .prototypes = 4e-2},
                                           .compactness = 1e-9},
                                    Preset{.name = "awa2",
                                           .attributes = 85,
                                           .seenClasses = 40,
                                           .unseenClasses = 10,
                                           .pooling = Pooling::Average,
                                           .gamma = 0.7,
                                           .warmUpEpochs = 3,
                                           .warmUpRate = 1e-4,
                                           .laterRate = 1e-7,
                                           .squaredError = {.classHead = 1e-4, .prototypes = 1e-2},
                                           .decorrelation = {.classHead = 5e-4, .prototypes = 5e-7},
                                           .grouped = false},
                                    Preset{.name = "sun",
                                           .attributes = 102,
                                           .seenClasses = 645,
                                           .unseenClasses = 72,
                                           .pooling = Pooling::Average,
                                           .gamma = 0.4,
                                           .warmUpEpochs = 5,
                                           .warmUpRate = 1e-3,
                                           .laterRate = 1e-6,
                                           .squaredError = {.classHead = 1e-4, .prototypes = 5e-2},
                                           .decorrelation = {.classHead = 1e-3, .prototypes = 5e-3},
                                           .compactness = 2e-7}};
    return all;
}

const Preset* findPreset(std::string_view name, std::size_t attributes)
{
    const auto found = name.empty() ? std::ranges::find(presets(), attributes, &Preset::attributes)
                                    : std::ranges::find(presets(), name, &Preset::name);
    if (found == presets().end() && !name.empty()) {
        throw Error({}, "there is no preset called " + std::string(name), "Use cub, awa2 or sun.");
    }
    return found == presets().end() ? nullptr : &*found;
}

} // namespace apn

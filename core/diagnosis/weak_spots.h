#pragma once

#include "core/base/job.h"

#include <span>
#include <vector>

namespace apn {

/// How the classifier did on an image.
struct Answer
{
    bool right = false;
    float chance = 0; ///< of being right, as the classifier gave it
    std::int32_t trueClass = 0;
    std::int32_t predictedClass = 0;
};

/// Calls its argument once for each image, in any order, with the image's place among the answers and the
/// confidence of each prototype in it. It reads them from disk, so it should be called once or twice.
using StrengthReader = std::function<void(const std::function<void(std::size_t, std::span<const float>)>&)>;

/// Images on which the classifier does worse than on the rest, and the prototype that tells them.
struct WeakSpot
{
    enum class Fault : std::uint8_t { Errors, Overconfidence };
    struct Side
    {
        std::size_t count = 0;
        double accuracy = 0;
        double low = 0; ///< the accuracy's 95% interval, widened for the number that were tried
        double high = 0;
        double meanChance = 0;
    };

    std::size_t prototype = 0;
    bool strong = true; ///< its images are those above the level, and otherwise those at or below it
    float level = 0;
    Fault fault = Fault::Errors;
    Side inside;
    Side outside;
    double pValue = 1; ///< corrected for the number that were tried

    bool holds(float strength) const { return (strength > level) == strong; }
};

struct WeakSpots
{
    std::vector<WeakSpot> found; ///< the clearest first, and at most one for each prototype
    std::size_t tried = 0;
};

/// Where no prototype goes with the outcome, it finds nothing 95 times in 100 or more. Throws Cancelled.
WeakSpots findWeakSpots(std::span<const Answer> answers, std::size_t prototypes, const StrengthReader& read,
                        const Job& job = {});

} // namespace apn

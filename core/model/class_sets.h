#pragma once

#include <span>
#include <vector>

namespace apn {

inline constexpr double usualCoverage = 0.9;

/// Makes conformal class sets. Seen and unseen classes each have their own cut, because the softmax favours
/// the seen ones: so the coverage holds for any mix of the two.
struct ClassSetRule
{
    /// The softmax of the true class in held-out images, ascending.
    std::vector<double> seen;
    std::vector<double> unseen;

    bool operator==(const ClassSetRule&) const = default;
};

/// The rule at one coverage.
struct ClassSetCuts
{
    /// The least softmax that admits a class. It is 0 where the images are too few to vouch for the coverage.
    double seen = 0;
    double unseen = 0;

    bool admits(double probability, bool isSeen) const
    {
        return static_cast<float>(probability) >= (isSeen ? seen : unseen);
    }
};

ClassSetCuts cutsFor(const ClassSetRule& rule, double coverage);

/// The admitted classes, the most probable first. It can be empty.
std::vector<std::size_t> classSet(ClassSetCuts cuts, std::span<const double> probabilities,
                                  const std::vector<bool>& seen);

} // namespace apn

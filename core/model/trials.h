#pragma once

#include <optional>
#include <span>
#include <vector>

namespace apn {

/// What calibrated stacking ranks a class by.
inline double stacked(double probability, bool seen, double gamma)
{
    return probability - (seen ? gamma : 0);
}

/// What a pair of heads made of an image that they were not fitted on. γ and the recalibrations are chosen on
/// these.
struct Trial
{
    std::size_t trueClass = 0;
    std::vector<double> probabilities;
    std::vector<bool> seen; ///< per class, by those heads
    double confidence = 0;
    std::optional<double> classFit;

    bool isOfSeenClass() const { return seen[trueClass]; }
    std::size_t predictedClass(double gamma) const;
};

/// Accuracies averaged over the classes that have images, from 0 to 1. A group with no images has 0.
struct ZeroShotAccuracy
{
    double seen = 0;
    double unseen = 0;

    double harmonicMean() const { return seen + unseen > 0 ? 2 * seen * unseen / (seen + unseen) : 0; }
};

/// A class counts in both groups if it is seen in some trials and unseen in others.
ZeroShotAccuracy zeroShotAccuracy(std::span<const Trial> trials, double gamma);

/// The γ, in hundredths, with the best harmonic mean. Each candidate is judged with its neighbours, because
/// on a few hundred images the curve is jagged.
double chooseGamma(std::span<const Trial> trials);

} // namespace apn

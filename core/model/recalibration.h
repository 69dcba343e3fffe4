#pragma once

#include "core/base/image.h"
#include "core/model/class_sets.h"
#include "core/model/score_kinds.h"
#include "core/model/trials.h"

#include <string>

namespace apn {

/// How many coefficients the combined model has, with its intercept.
inline constexpr std::size_t combinedCoefficients = 9;

/// Four ways from an image's scores to the chance that its class is right. docs/scores.md has the formulas.
struct Recalibration
{
    std::vector<Point> isotonic;
    std::vector<double> logistic;
    double temperature = 1;
    std::vector<double> combined;
    Score best = Score::Combined; ///< the one that is p_correct
    ClassSetRule classSets;
    std::string origin; ///< the images that it was fitted on, in words
    /// Below this class fit, an image is like none of the classes. Only a model with attributes has it.
    std::optional<double> leastFit;

    bool operator==(const Recalibration&) const = default;
};

/// The share of the images of a model's own classes that fall below Recalibration::leastFit.
inline constexpr double falseNoClass = 0.05;
inline constexpr std::size_t fewestTrials = 20;
/// With fewer wrong trials, a curve or a temperature would promise a certainty that they cannot vouch for.
inline constexpr std::size_t fewestErrors = 5;

/// Trials of seen and of unseen classes get half of the weight each. The best way is the one with the lowest
/// cross-validated Brier score. Nothing with fewer than `fewest`.
std::optional<Recalibration> fitRecalibration(std::span<const Trial> trials, double gamma,
                                              std::size_t fewest = fewestTrials);

/// Sets the four chances and p_correct. The trial's true class is not read.
void addChances(ScoreValues& scores, const Recalibration& recalibration, const Trial& trial, double gamma);

} // namespace apn

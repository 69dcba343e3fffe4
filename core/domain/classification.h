#pragma once

#include "core/domain/model.h"

#include <span>
#include <vector>

namespace apn {

/// The softmax, over all classes, of logit[c] = Σ_a g[a]·A[a,c].
std::vector<double> classProbabilities(std::span<const float> attributeScores, const ClassTable& classes);

/// Classes from best to worst after calibrated stacking: γ comes off each seen class's probability.
/// Equals keep their order.
std::vector<std::size_t> rankClasses(std::span<const double> probabilities, const ClassTable& classes);

/// A labelled image's class probabilities.
struct LabelledProbabilities
{
    std::size_t trueClass = 0;
    std::vector<double> probabilities;
};

/// Accuracies averaged over the classes that have images, from 0 to 1. A group with no images has 0.
struct ZeroShotAccuracy
{
    double seen = 0;
    double unseen = 0;

    double harmonicMean() const { return seen + unseen > 0 ? 2 * seen * unseen / (seen + unseen) : 0; }
};

ZeroShotAccuracy zeroShotAccuracy(std::span<const LabelledProbabilities> images, const ClassTable& classes);

/// The γ, in hundredths, with the best harmonic mean on these images; `classes.gamma` is ignored. Each
/// candidate is judged with its neighbours, because on a few hundred images the curve is jagged.
double chooseGamma(std::span<const LabelledProbabilities> images, ClassTable classes);

} // namespace apn

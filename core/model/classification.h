#pragma once

#include "core/model/model.h"

#include <span>
#include <vector>

namespace apn {

/// logit[c] = Σ_a g[a]·A[a,c]
std::vector<double> classLogits(std::span<const float> attributeScores, const ClassTable& classes);

std::vector<double> softmax(std::vector<double> logits);

/// Classes from best to worst after calibrated stacking: γ comes off each seen class's probability.
/// Equals keep their order.
std::vector<std::size_t> rankClasses(std::span<const double> probabilities, const ClassTable& classes);

} // namespace apn

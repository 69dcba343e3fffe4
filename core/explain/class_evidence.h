#pragma once

#include "core/explain/explanation.h"

// Why one class has a higher logit than another.

namespace apn {

/// One attribute's term of the difference between two logits.
struct Contribution
{
    std::size_t attribute = 0;
    double score = 0;  ///< g[a]: how much of it the class head sees
    double weight = 0; ///< A[a, class] − A[a, rival]: how much more of it the class has

    /// Positive for the class, and negative for its rival.
    double value() const { return score * weight; }
};

/// One for each attribute, the largest of either sign first. They add up to logit[class] − logit[rival].
std::vector<Contribution> contributions(const Explanation& explanation, const ClassTable& classes,
                                        std::size_t chosen, std::size_t rival);

/// Each cell's f·W[a] times the weight. Its mean is the contribution, except with max or peak pooling, where
/// its cell of the largest f·W[a] is.
Heatmap contributionMap(const Explanation& explanation, const Contribution& contribution);

/// The sum of the maps of one or more.
Heatmap contributionMap(const Explanation& explanation, std::span<const Contribution> terms);

/// The class activation map of a user's classifier, in logits, less the rival's if there is one.
Heatmap activationMap(const Explanation& explanation, std::size_t chosen,
                      std::optional<std::size_t> rival = {});

/// The true class if the prediction is wrong, and otherwise the runner-up. Nothing with only one class.
std::optional<std::size_t> usualRival(const Explanation& explanation, std::optional<std::size_t> trueClass);

} // namespace apn

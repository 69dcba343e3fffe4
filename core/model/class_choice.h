#pragma once

#include "core/model/recalibration.h"

namespace apn {

/// How a user wants the class chosen. It needs no new run of the network.
struct ClassChoice
{
    std::optional<double> gamma;  ///< absent for the model's own
    std::vector<bool> candidates; ///< per class, with at least one; empty for all

    bool admits(std::size_t index) const { return candidates.empty() || candidates[index]; }

    bool operator==(const ClassChoice&) const = default;
};

/// What the model itself made of an image.
struct OwnAnswer
{
    std::span<const double> probabilities; ///< the softmax over all classes
    std::size_t predictedClass = 0;
    double gamma = 0;
    const Recalibration* recalibration = nullptr;
};

struct Decision
{
    std::vector<std::size_t> ranking; ///< the candidates, best first
    /// Per class, the chance that it is the true one, given that a candidate is. Empty without a
    /// recalibration.
    std::vector<double> chances;
};

/// Changes the `scores` that depend on the choice, which come as those of the model's own answer. The four
/// recalibrations hold only for that answer, so any other choice removes them.
Decision decide(const OwnAnswer& own, const std::vector<bool>& seen, const ClassChoice& choice,
                ScoreValues& scores);

/// Whether even the best candidate fits worse than nearly all images of the model's classes do. It is false
/// for a model that cannot tell.
bool isLikeNoClass(const ScoreValues& scores, const std::optional<Recalibration>& recalibration);

} // namespace apn

#pragma once

#include "core/network/fitting/fine_tuner.h"
#include "core/network/graph/tensors.h"

// docs/training.md gives these losses.

namespace apn {

/// Turns cosines, and dot products with the unit-length columns of A, into logits.
inline constexpr double logitScale = 10;

/// The share of rows whose largest logit is at their label.
double accuracyOf(const at::Tensor& logits, const at::Tensor& labels);

/// Our loss for the prototypes, from each attribute's best cosine: images x attributes.
class CosineLoss
{
public:
    CosineLoss(const SeenClasses& classes, at::Device device);

    at::Tensor logits(const at::Tensor& best) const { return best.matmul(m_classAttributes).mul(logitScale); }
    at::Tensor operator()(const at::Tensor& best, const at::Tensor& labels) const;

private:
    at::Tensor m_classAttributes;
    at::Tensor m_targets; ///< classes x attributes
};

/// The loss of both heads together, with the decorrelation and compactness terms.
class TuningLoss
{
public:
    struct Result
    {
        at::Tensor loss;
        double accuracy = 0;
    };

    TuningLoss(const SeenClasses& classes, const Objective& objective, Pooling pooling, at::Device device);

    /// `features` is images x rows x columns x feature width.
    Result operator()(const at::Tensor& features, const at::Tensor& prototypes,
                      const at::Tensor& classWeights, const at::Tensor& labels, bool withCompactness) const;

private:
    at::Tensor publishedHeadLoss(const at::Tensor& scores, const at::Tensor& weights,
                                 const at::Tensor& labels, double PerHead::* head) const;
    /// groups x feature width: the sum of each group's squares.
    at::Tensor groupSquares(const at::Tensor& weights) const { return m_membership.matmul(weights.square()); }

    Objective m_objective;
    Pooling m_pooling;
    CosineLoss m_cosineLoss;
    at::Tensor m_classAttributes;
    at::Tensor m_membership; ///< groups x attributes, 1 or 0
};

} // namespace apn

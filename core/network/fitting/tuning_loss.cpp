#include "core/network/fitting/tuning_loss.h"

#include "core/network/inference/head_layer.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/mse_loss.h>
#include <ATen/ops/one_hot.h>

namespace apn {
namespace {

/// Keeps the gradient of a square root finite at 0.
constexpr double rootEpsilon = 1e-8;

/// The target of an attribute's best cosine. With the plain value, attributes that nearly every class has
/// would explain every image; with all of its mean taken off, rare ones would come first even where they are
/// untrue. The base makes every prototype match the kind of thing that was trained on, which keeps other
/// things with eyes and legs below τ.
at::Tensor cosineTargets(const at::Tensor& values)
{
    constexpr double base = 0.35;
    constexpr double slope = 0.6;
    constexpr double meanTakenOff = 0.85;
    return values.sub(values.mean(0), meanTakenOff).mul(slope).add(base);
}

/// Each cell's sigmoid times its squared distance from its map's peak. `maps` is images x cells x attributes.
at::Tensor spread(const at::Tensor& maps, std::int64_t columns)
{
    const at::Tensor cells = at::arange(maps.size(1), maps.options().dtype(at::kLong)).view({1, -1, 1});
    const at::Tensor peaks = maps.argmax(1, true);
    const at::Tensor down = cells.div(columns, "floor").sub(peaks.div(columns, "floor"));
    const at::Tensor across = cells.remainder(columns).sub(peaks.remainder(columns));
    return maps.sigmoid().mul(down.square().add(across.square()));
}

/// Over the cells. As with max pooling, the first of equals takes the whole gradient.
at::Tensor largest(const at::Tensor& maps)
{
    return std::get<0>(maps.max(1));
}

} // namespace

double accuracyOf(const at::Tensor& logits, const at::Tensor& labels)
{
    return logits.argmax(1).eq(labels).to(at::kDouble).mean().item<double>();
}

CosineLoss::CosineLoss(const SeenClasses& classes, at::Device device)
    : m_classAttributes(toTensor(classes.classAttributes, device))
    , m_targets(cosineTargets(toTensor(classes.attributeValues, device).t()))
{
}

at::Tensor CosineLoss::operator()(const at::Tensor& best, const at::Tensor& labels) const
{
    constexpr double matchWeight = 30;
    constexpr double classWeight = 0.05;
    const at::Tensor matchLoss = at::mse_loss(best, m_targets.index_select(0, labels));
    const at::Tensor classLoss = at::cross_entropy_loss(logits(best), labels);
    return matchLoss.mul(matchWeight).add(classLoss, classWeight);
}

TuningLoss::TuningLoss(const SeenClasses& classes, const Objective& objective, Pooling pooling,
                       at::Device device)
    : m_objective(objective)
    , m_pooling(pooling)
    , m_cosineLoss(classes, device)
    , m_classAttributes(toTensor(classes.classAttributes, device))
    , m_membership(at::one_hot(toTensor(objective.groups)).t().to(device, at::kFloat))
{
}

at::Tensor TuningLoss::publishedHeadLoss(const at::Tensor& scores, const at::Tensor& weights,
                                         const at::Tensor& labels, double PerHead::* head) const
{
    // The published code takes the cross-entropy of softmax outputs, which applies the softmax twice.
    const at::Tensor classLoss = at::cross_entropy_loss(scores.matmul(m_classAttributes).softmax(1), labels);
    const at::Tensor squaredError = at::mse_loss(scores, m_classAttributes.t().index_select(0, labels));
    // A group's norm is 0 only if all of its weights are, which they are not from the start.
    const at::Tensor norms = groupSquares(weights).sum(1).sqrt().sum();
    return classLoss.add(squaredError, m_objective.squaredError.*head)
        .add(norms, m_objective.decorrelation.*head);
}

TuningLoss::Result TuningLoss::operator()(const at::Tensor& features, const at::Tensor& prototypes,
                                          const at::Tensor& classWeights, const at::Tensor& labels,
                                          bool withCompactness) const
{
    const at::Tensor cells = features.flatten(1, 2);
    const at::Tensor unitPrototypes = unitLength(prototypes);
    // As published, the prototypes' maps are dot products.
    const at::Tensor maps =
        m_objective.published ? cells.matmul(prototypes.t()) : unitLength(cells).matmul(unitPrototypes.t());
    const at::Tensor products = cells.matmul(classWeights.t());
    const at::Tensor classMaps = m_pooling == Pooling::Attention ? products.mul(attentionOf(maps)) : products;
    const at::Tensor scores = m_pooling == Pooling::Maximum ? largest(classMaps) : classMaps.mean(1);
    const at::Tensor logits = scores.matmul(m_classAttributes);
    const double compactness = withCompactness ? m_objective.compactness : 0;
    Result result{.accuracy = accuracyOf(logits, labels)};
    if (m_objective.published) {
        result.loss = publishedHeadLoss(scores, classWeights, labels, &PerHead::classHead)
                          .add(publishedHeadLoss(largest(maps), prototypes, labels, &PerHead::prototypes))
                          .add(spread(maps, features.size(2)).sum(), compactness);
        return result;
    }
    // A prototype's length is of no account here, so a group's whole norm would be constant. A norm per
    // group and channel makes the groups compete for the channels.
    const at::Tensor decorrelation = groupSquares(unitPrototypes).add(rootEpsilon).sqrt().mean();
    result.loss = at::cross_entropy_loss(logits, labels)
                      .add(m_cosineLoss(largest(maps), labels))
                      .add(decorrelation, m_objective.decorrelation.prototypes)
                      .add(spread(maps.mul(logitScale), features.size(2)).mean(), compactness);
    return result;
}

} // namespace apn

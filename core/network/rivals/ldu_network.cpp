#include "core/network/inference/head_layer.h"
#include "core/network/rivals/rival_network.h"

#include <ATen/ops/batch_norm.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/cdist.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>

// Latent discriminant deterministic uncertainty, by Franchi and others (2022).

namespace apn {
namespace {

class LduNetwork : public RivalNetwork
{
public:
    explicit LduNetwork(const NetworkPlan& plan)
        : RivalNetwork(plan)
        , m_prototypes(learn("prototypes", usualStart({prototypeCount, hiddenWidth()}, hiddenWidth())))
        , m_scale(learn("norm.weight", at::ones({prototypeCount})))
        , m_shift(learn("norm.bias", at::zeros({prototypeCount})))
        , m_mean(keep("norm.mean", at::zeros({prototypeCount})))
        , m_variance(keep("norm.variance", at::ones({prototypeCount})))
        , m_classes(linear("classes", prototypeCount, plan.classes))
        , m_uncertainty(linear("uncertainty", prototypeCount, 1))
    {
    }

    at::Tensor loss(const at::Tensor& input, const at::Tensor& labels) override
    {
        const at::Tensor cosines = distinction(input);
        const at::Tensor embedding = embeddingOf(cosines, true);
        const at::Tensor errors =
            at::cross_entropy_loss(m_classes(embedding), labels, {}, at::Reduction::None);

        const at::Tensor dissimilar = at::cdist(m_prototypes, m_prototypes).mean().neg();
        const at::Tensor entropy = cosines.softmax(1).mul(cosines.log_softmax(1)).sum(1).mean();
        const at::Tensor aboveLeast = errors.sub(errors.min()).detach();
        const at::Tensor uncertainty = at::binary_cross_entropy_with_logits(
            m_uncertainty(embedding).squeeze(1), aboveLeast.div(aboveLeast.max().clamp_min(1e-12)));
        return errors.mean().add(dissimilar.add(entropy).add(uncertainty), plan().settings.penalty);
    }

    Guess guess(const at::Tensor& input) const override
    {
        const at::Tensor embedding = embeddingOf(distinction(input), false);
        return {.logs = m_classes(embedding).log_softmax(1, at::kDouble).unsqueeze(0),
                .doubt = m_uncertainty(embedding).squeeze(1).to(at::kDouble).sigmoid()};
    }

private:
    static constexpr std::int64_t prototypeCount = 128;

    /// The distinction-maximisation layer.
    at::Tensor distinction(const at::Tensor& input) const
    {
        return unitLength(hidden(input)).matmul(unitLength(m_prototypes).t());
    }

    at::Tensor embeddingOf(const at::Tensor& cosines, bool training) const
    {
        return at::batch_norm(cosines.neg().exp(), m_scale, m_shift, m_mean, m_variance, training, 0.1, 1e-5,
                              false);
    }

    at::Tensor m_prototypes;
    at::Tensor m_scale;
    at::Tensor m_shift;
    at::Tensor m_mean;
    at::Tensor m_variance;
    Linear m_classes;
    Linear m_uncertainty;
};

} // namespace

std::unique_ptr<RivalNetwork> lduNetwork(const NetworkPlan& plan)
{
    return std::make_unique<LduNetwork>(plan);
}

} // namespace apn

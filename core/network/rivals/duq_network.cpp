#include "core/network/rivals/rival_network.h"

#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/autograd.h>

// Deterministic uncertainty quantification, by van Amersfoort and others (2020).

namespace apn {
namespace {

class DuqNetwork : public RivalNetwork
{
public:
    explicit DuqNetwork(const NetworkPlan& plan)
        : RivalNetwork(plan)
        , m_matrices(
              learn("matrices", usualStart({plan.classes * centroidSize, hiddenWidth()}, hiddenWidth())))
        , m_sums(keep("sums", at::zeros({plan.classes, centroidSize})))
        , m_counts(keep("counts", at::zeros({plan.classes, 1})))
    {
    }

    at::Tensor loss(const at::Tensor& input, const at::Tensor& labels) override
    {
        const at::Tensor watched = input.detach().requires_grad_();
        const at::Tensor logs = logKernels(watched);
        const at::Tensor slopes =
            torch::autograd::grad({logs.exp().sum()}, {watched}, {}, true, true).front();
        const at::Tensor twoSided = at::linalg_vector_norm(slopes, 2, 1).sub(1).square().mean();
        return oneAgainstRestLoss(logs, labels).add(twoSided, plan().settings.penalty);
    }

    void follow(const at::Tensor& input, const at::Tensor& labels) override
    {
        constexpr double memory = 0.999; // centroids that follow faster cost several points of accuracy
        const double share = (1 - memory) / static_cast<double>(input.size(0));
        const at::Tensor ownMatrices =
            m_matrices.view({plan().classes, centroidSize, -1}).index_select(0, labels);
        const at::Tensor own = ownMatrices.bmm(hidden(input).unsqueeze(2)).squeeze(2);
        m_sums.mul_(memory).index_add_(0, labels, own, share);
        m_counts.mul_(memory).index_add_(0, labels, own.new_ones({own.size(0), 1}), share);
    }

    Guess guess(const at::Tensor& input) const override
    {
        return {.logs = logKernels(input).to(at::kDouble).unsqueeze(0)};
    }

private:
    static constexpr std::int64_t centroidSize = 32;

    at::Tensor logKernels(const at::Tensor& input) const
    {
        constexpr double scale = 0.1; // σ
        const at::Tensor centroids = m_sums.div(m_counts);
        const at::Tensor offsets = at::linear(hidden(input), m_matrices, centroids.flatten().neg());
        return offsets.mul(offsets)
            .unflatten(1, {-1, centroidSize})
            .sum(2)
            .div(-2 * centroidSize * scale * scale);
    }

    at::Tensor m_matrices; ///< each class's, one below another
    at::Tensor m_sums;     ///< with m_counts, the moving averages whose quotient is the centroids
    at::Tensor m_counts;
};

} // namespace

std::unique_ptr<RivalNetwork> duqNetwork(const NetworkPlan& plan)
{
    return std::make_unique<DuqNetwork>(plan);
}

} // namespace apn

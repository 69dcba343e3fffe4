#include "core/network/rivals/rival_network.h"

#include <ATen/ops/cdist.h>
#include <ATen/ops/log_sigmoid.h>

#include <numbers>

// The distance-based one-vs-all classifier of Padhy and others (2020).

namespace apn {
namespace {

class OneVsAllNetwork : public RivalNetwork
{
public:
    explicit OneVsAllNetwork(const NetworkPlan& plan)
        : RivalNetwork(plan)
        , m_embedding(linear("embedding", hiddenWidth(), embeddingSize))
        , m_centres(learn("centres", usualStart({plan.classes, embeddingSize}, 1)))
    {
    }

    at::Tensor loss(const at::Tensor& input, const at::Tensor& labels) override
    {
        return oneAgainstRestLoss(logsOf(input), labels);
    }

    Guess guess(const at::Tensor& input) const override
    {
        return {.logs = logsOf(input).to(at::kDouble).unsqueeze(0)};
    }

private:
    static constexpr std::int64_t embeddingSize = 64;

    /// Twice the sigmoid, so that an image at a class's centre has a probability of 1.
    at::Tensor logsOf(const at::Tensor& input) const
    {
        constexpr std::int64_t withoutProducts = 2; // which would lose the small distances
        const at::Tensor distances = at::cdist(m_embedding(hidden(input)), m_centres, 2, withoutProducts);
        return at::log_sigmoid(distances.neg()).add(std::numbers::ln2);
    }

    Linear m_embedding;
    at::Tensor m_centres;
};

} // namespace

std::unique_ptr<RivalNetwork> oneVsAllNetwork(const NetworkPlan& plan)
{
    return std::make_unique<OneVsAllNetwork>(plan);
}

} // namespace apn

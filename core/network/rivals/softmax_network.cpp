#include "core/network/rivals/rival_network.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/stack.h>

// The linear head of Guo and others (2017), a member of the ensemble of Lakshminarayanan and others (2017),
// and the dropout of Gal and Ghahramani (2016).

namespace apn {
namespace {

class SoftmaxNetwork : public RivalNetwork
{
public:
    explicit SoftmaxNetwork(const NetworkPlan& plan)
        : RivalNetwork(plan)
        , m_classes(linear("classes", hiddenWidth(), plan.classes))
    {
    }

    at::Tensor loss(const at::Tensor& input, const at::Tensor& labels) override
    {
        return at::cross_entropy_loss(logits(input, input.size(0), random()), labels);
    }

    Guess guess(const at::Tensor& input) const override
    {
        constexpr std::size_t dropoutPasses = 30;
        // Every image meets the same masks, so that its answer does not depend on its batch.
        const at::Generator masks = at::detail::createCPUGenerator(plan().seed);
        std::vector<at::Tensor> passes(plan().settings.dropout > 0 ? dropoutPasses : 1);
        for (at::Tensor& pass : passes) {
            pass = logits(input, 1, masks);
        }
        return {.logs = at::stack(passes).log_softmax(2, at::kDouble)};
    }

private:
    at::Tensor logits(const at::Tensor& input, std::int64_t maskRows, const at::Generator& masks) const
    {
        const auto drop = [&, share = plan().settings.dropout](const at::Tensor& values) {
            return share > 0
                       ? values.mul(at::rand({maskRows, values.size(1)}, masks).ge_(share).div_(1 - share))
                       : values;
        };
        return m_classes(drop(hidden(input, drop)));
    }

    Linear m_classes;
};

} // namespace

std::unique_ptr<RivalNetwork> softmaxNetwork(const NetworkPlan& plan)
{
    return std::make_unique<SoftmaxNetwork>(plan);
}

} // namespace apn

#include "core/network/rivals/rival_network.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/one_hot.h>

namespace apn {

RivalNetwork::RivalNetwork(const NetworkPlan& plan)
    : m_plan(plan)
    , m_random(at::detail::createCPUGenerator(plan.seed))
{
    constexpr std::int64_t units = 128;
    while (std::ssize(m_hidden) < plan.settings.hiddenLayers) {
        m_hidden.push_back(linear("hidden" + std::to_string(m_hidden.size()), hiddenWidth(), units));
    }
}

at::Tensor RivalNetwork::Linear::operator()(const at::Tensor& input) const
{
    return at::linear(input, weight, bias);
}

at::Tensor RivalNetwork::usualStart(at::IntArrayRef shape, std::int64_t inputs)
{
    const double bound = 1 / std::sqrt(inputs);
    return at::empty(shape).uniform_(-bound, bound, m_random);
}

RivalNetwork::Linear RivalNetwork::linear(const std::string& name, std::int64_t inputs, std::int64_t outputs)
{
    return {.weight = learn(name + ".weight", usualStart({outputs, inputs}, inputs)),
            .bias = learn(name + ".bias", usualStart({outputs}, inputs))};
}

at::Tensor RivalNetwork::hidden(const at::Tensor& input, const BeforeLayer& before) const
{
    at::Tensor values = input.mul(std::sqrt(m_plan.width)); // each number is then about 1 in size
    for (const Linear& layer : m_hidden) {
        values = layer(before(values)).relu();
    }
    return values;
}

std::int64_t RivalNetwork::hiddenWidth() const
{
    return m_hidden.empty() ? m_plan.width : m_hidden.back().weight.size(0);
}

at::Tensor oneAgainstRestLoss(const at::Tensor& logs, const at::Tensor& labels)
{
    const at::Tensor logsOfRest = logs.clamp_max(-1e-7).expm1().neg().log();
    return logs.where(at::one_hot(labels, logs.size(1)).to(at::kBool), logsOfRest).sum(1).mean().neg();
}

} // namespace apn

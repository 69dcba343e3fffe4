#include "core/network/rivals/rival_training.h"

#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/randperm.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <torch/csrc/autograd/autograd.h>

#include <numbers>

namespace apn {

RivalTraining::RivalTraining(RivalNetwork& network, const RivalSettings& settings)
    : m_network(&network)
    , m_settings(settings)
    , m_steps(at::zeros({}))
{
    for (const auto& [name, tensor] : network.tensors()) {
        if (tensor.requires_grad()) {
            m_names.push_back(name);
            m_learned.push_back(tensor);
            m_means.push_back(at::zeros_like(tensor));
            m_squares.push_back(at::zeros_like(tensor));
        }
    }
}

void RivalTraining::fit(const at::Tensor& input, const at::Tensor& labels,
                        const std::function<void(double)>& onStep)
{
    constexpr std::int64_t batchSize = 128;
    constexpr std::int64_t fewestSteps = 600;
    constexpr std::int64_t fewestEpochs = 30;
    // Batches of about equal size, since batch norm cannot take a last one of a single image.
    const std::int64_t batches = (input.size(0) + batchSize - 1) / batchSize;
    const std::int64_t epochs = std::max(fewestEpochs, fewestSteps / batches);
    const auto shuffled = [&] {
        return at::randperm(input.size(0), m_network->random()).tensor_split(batches);
    };
    for (const at::Tensor& batch : shuffled()) {
        const c10::NoGradGuard withoutGradients;
        m_network->follow(input.index_select(0, batch), labels.index_select(0, batch));
    }
    for (std::int64_t steps = 0; steps < epochs * batches;) {
        for (const at::Tensor& batch : shuffled()) {
            const double done = static_cast<double>(steps++) / static_cast<double>(epochs * batches);
            onStep(done);
            step(input.index_select(0, batch), labels.index_select(0, batch),
                 m_settings.rate * (1 + std::cos(std::numbers::pi * done)) / 2);
        }
    }
}

RivalStep RivalTraining::step(const at::Tensor& input, const at::Tensor& labels, double rate)
{
    RivalStep result{.loss = m_network->loss(input, labels)};
    std::vector<at::Tensor> gradients = torch::autograd::grad({result.loss}, m_learned);
    for (std::size_t index = 0; at::Tensor& gradient : gradients) {
        result.gradients[m_names[index++]] = gradient = gradient.contiguous();
    }
    const c10::NoGradGuard withoutGradients;
    at::_fused_adamw_(m_learned, gradients, m_means, m_squares, {},
                      std::vector(m_learned.size(), m_steps.add_(1)), rate, 0.9, 0.999, m_settings.decay,
                      1e-8, false, false);
    m_network->follow(input, labels);
    return result;
}

} // namespace apn

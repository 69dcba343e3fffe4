#include "core/network/fitting/peak_weights.h"

#include "core/network/graph/tensors.h"

#include <torch/optim/lbfgs.h>

namespace apn {

Matrix fitPeakWeights(const Matrix& peaks, const std::vector<std::int64_t>& labels, std::size_t classCount,
                      const Job& job)
{
    // Chosen by cross-validation on training images. See docs/your-own-classes.md.
    constexpr double decay = 5;
    constexpr double leastVariance = 1e-4;
    constexpr std::int64_t mostSteps = 60;
    return withTorchErrors([&] {
        const at::Tensor inputs = toTensor(peaks, at::kCPU);
        const at::Tensor truth = toTensor(labels);
        const auto classes = static_cast<std::int64_t>(classCount);
        const at::Tensor sizes = at::bincount(truth, {}, classes).clamp_min(1).unsqueeze(1);
        const at::Tensor means =
            inputs.new_zeros({classes, inputs.size(1)}).index_add_(0, truth, inputs).div_(sizes);
        const at::Tensor offsets = inputs.sub(means.index_select(0, truth));
        // The peaks of an image rise and fall together, with its pose and its light. Whitening within the
        // classes makes the decay favour what does not.
        const at::Tensor covariance = offsets.t().matmul(offsets).div_(inputs.size(0));
        covariance.diagonal().add_(covariance.diagonal().mean().clamp_min(leastVariance));
        const at::Tensor factor = at::linalg_cholesky(covariance).t();
        const at::Tensor whitened = at::linalg_solve_triangular(factor, inputs, true, false);
        // Each class counts the same, or a rare one would never be named.
        const at::Tensor classWeights = sizes.flatten().to(at::kFloat).reciprocal();
        const at::Tensor weights = at::zeros({inputs.size(1), classes}).requires_grad_();
        torch::optim::LBFGS optimiser(
            {weights},
            torch::optim::LBFGSOptions().max_iter(mostSteps).history_size(10).line_search_fn("strong_wolfe"));
        optimiser.step([&] {
            job.throwIfStopped();
            optimiser.zero_grad();
            at::Tensor loss = at::cross_entropy_loss(whitened.matmul(weights), truth, classWeights)
                                  .add(weights.square().sum(), decay / static_cast<double>(labels.size()));
            loss.backward();
            return loss;
        });
        return toMatrix(at::linalg_solve_triangular(factor, weights.detach(), true));
    });
}

} // namespace apn

#include "core/network/fitting/reference_fitting.h"

#include "core/network/inference/head_layer.h"

#include <ATen/ops/_unique2.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/linalg_solve_triangular.h>

namespace apn {

std::optional<Reference> fitReference(const Matrix& features, const std::vector<std::int64_t>& classes)
{
    // It keeps the covariance invertible with fewer images than the features are wide.
    constexpr double shrinkage = 0.01;
    if (classes.empty()) {
        return std::nullopt;
    }
    return withTorchErrors([&]() -> std::optional<Reference> {
        const at::Tensor images = toTensor(features, at::kCPU).to(at::kDouble);
        const std::int64_t count = images.size(0);
        const std::int64_t width = images.size(1);
        const auto [present, labels, sizes] = at::_unique2(toTensor(classes), true, true, true);
        const at::Tensor centroids =
            images.new_zeros({present.size(0), width}).index_add_(0, labels, images).div_(sizes.unsqueeze(1));
        const at::Tensor offsets = images.sub(centroids.index_select(0, labels));
        const at::Tensor covariance = offsets.t().matmul(offsets).div_(count);
        const auto spread = covariance.trace().item<double>();
        if (!(spread > 1e-12 * images.square().mean().item<double>())) {
            return std::nullopt;
        }
        const at::Tensor identity = at::eye(width, images.options());
        const at::Tensor factor =
            at::linalg_cholesky(covariance.add(identity, shrinkage * spread / static_cast<double>(width)));
        const at::Tensor whitening = at::linalg_solve_triangular(factor, identity, false);
        const std::int64_t kept = std::min<std::int64_t>(count, mostNeighbours);
        const at::Tensor evenly = at::arange(kept).mul_(count).div(kept, "floor");
        return Reference{.neighbours = toMatrix(unitLength(images.index_select(0, evenly))),
                         .centroids = toMatrix(centroids),
                         .whitening = toMatrix(whitening),
                         .whitenedCentroids = toMatrix(centroids.matmul(whitening.t())),
                         .spread = spread};
    });
}

} // namespace apn

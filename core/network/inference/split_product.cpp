#include "core/network/inference/split_product.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/sub.h>

namespace apn {
namespace {

/// The bias is two more columns, which meet ones. Zeros follow, so that the rows stay aligned.
constexpr std::int64_t biasColumns = 64;

} // namespace

at::Tensor splitWeights(const at::Tensor& weight, const at::Tensor& bias)
{
    const auto rest = [](const at::Tensor& values) { return values.sub(values.to(at::kHalf)); };
    const at::Tensor column = bias.unsqueeze(1);
    return at::cat({weight, rest(weight), weight, column, rest(column),
                    bias.new_zeros({bias.size(0), biasColumns - 2})},
                   1)
        .to(at::kHalf);
}

at::Tensor splitLinear(const at::Tensor& input, const at::Tensor& weights)
{
    const at::Tensor rows = input.flatten(0, -2);
    const std::int64_t width = rows.size(1);
    const at::Tensor parts = weights.new_empty({rows.size(0), weights.size(1)});
    parts.narrow(1, 0, 2 * width).unflatten(1, {2, width}).copy_(rows.unsqueeze(1));
    at::Tensor rest = parts.narrow(1, 2 * width, width);
    at::sub_out(rest, rows, parts.narrow(1, 0, width));
    parts.narrow(1, 3 * width, biasColumns).fill_(1);
    return at::mm(parts, weights.t(), at::kFloat).unflatten(0, input.sizes().slice(0, input.dim() - 1));
}

} // namespace apn

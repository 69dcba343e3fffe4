#pragma once

#include "core/network/detail/tensors.h"

namespace apn {

/// A square convolution with its batch norm folded in, padded by half its kernel. Inputs and outputs are
/// channels-last. For one thread at a time.
class Convolution
{
public:
    /// `weight` is out x in x k x k, and `bias` has one value per output channel.
    Convolution(const at::Tensor& weight, const at::Tensor& bias, std::int64_t stride, const Device& device);

    std::int64_t outputChannels() const { return m_bias.size(0); }

    at::Tensor linear(const at::Tensor& input);
    at::Tensor rectified(const at::Tensor& input);
    /// relu(convolution(input) + shortcut). May overwrite `shortcut`.
    at::Tensor rectifiedSum(const at::Tensor& input, const at::Tensor& shortcut);

private:
    at::Tensor plain(const at::Tensor& input) const;
    at::Tensor fused(const at::Tensor& input, const char* activation);
    const at::Tensor& packedWeight(const at::Tensor& input);

    at::Tensor m_weight;
    at::Tensor m_bias;
    std::vector<std::int64_t> m_stride;
    std::vector<std::int64_t> m_padding;
    std::vector<std::int64_t> m_dilation = {1, 1};
    bool m_fused = false;
};

} // namespace apn

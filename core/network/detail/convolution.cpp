#include "core/network/detail/convolution.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/conv2d.h>

namespace apn {
namespace {

/// oneDNN's convolutions with the add and the ReLU inside. They are private to PyTorch and absent from some
/// builds, so they are looked up by name and called through the dispatcher.
struct FusedOperators
{
    c10::OperatorHandle pack;
    c10::OperatorHandle convolve;
    c10::OperatorHandle convolveOnto;
};

std::optional<FusedOperators> findFusedOperators()
{
    c10::Dispatcher& dispatcher = c10::Dispatcher::singleton();
    const auto pack = dispatcher.findSchema({"mkldnn::_reorder_convolution_weight", ""});
    const auto convolve = dispatcher.findSchema({"mkldnn::_convolution_pointwise", ""});
    const auto convolveOnto = dispatcher.findSchema({"mkldnn::_convolution_pointwise_", "binary"});
    if (!pack || !convolve || !convolveOnto) {
        return std::nullopt;
    }
    return FusedOperators{.pack = *pack, .convolve = *convolve, .convolveOnto = *convolveOnto};
}

const std::optional<FusedOperators>& fusedOperators()
{
    static const std::optional<FusedOperators> operators = findFusedOperators();
    return operators;
}

at::Tensor call(c10::OperatorHandle FusedOperators::* which, torch::jit::Stack arguments)
{
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only a convolution that found them gets here
    (fusedOperators().value().*which).callBoxed(arguments);
    return arguments.front().toTensor();
}

c10::IValue noScalars()
{
    return c10::List<std::optional<at::Scalar>>();
}

constexpr std::int64_t groups = 1;

} // namespace

Convolution::Convolution(const at::Tensor& weight, const at::Tensor& bias, std::int64_t stride,
                         const Device& device)
    : m_weight(weight.to(torchDevice(device)).contiguous(at::MemoryFormat::ChannelsLast))
    , m_bias(bias.to(torchDevice(device)))
    , m_stride(2, stride)
    , m_padding(2, weight.size(2) / 2)
    , m_fused(!device.cudaIndex && device.fusedOperators && fusedOperators())
{
}

at::Tensor Convolution::linear(const at::Tensor& input)
{
    return m_fused ? fused(input, "none") : plain(input);
}

at::Tensor Convolution::rectified(const at::Tensor& input)
{
    return m_fused ? fused(input, "relu") : plain(input).relu_();
}

at::Tensor Convolution::rectifiedSum(const at::Tensor& input, const at::Tensor& shortcut)
{
    if (!m_fused) {
        return plain(input).add_(shortcut).relu_();
    }
    return call(&FusedOperators::convolveOnto,
                {shortcut, input, packedWeight(input), m_bias, m_padding, m_stride, m_dilation, groups, "add",
                 c10::IValue(), "relu", noScalars(), ""});
}

at::Tensor Convolution::plain(const at::Tensor& input) const
{
    return at::conv2d(input, m_weight, m_bias, m_stride, m_padding, m_dilation, groups);
}

at::Tensor Convolution::fused(const at::Tensor& input, const char* activation)
{
    return call(&FusedOperators::convolve, {input, packedWeight(input), m_bias, m_padding, m_stride,
                                            m_dilation, groups, activation, noScalars(), ""});
}

const at::Tensor& Convolution::packedWeight(const at::Tensor& input)
{
    // The best layout depends on the input's size, which is first known here.
    if (!m_weight.is_mkldnn()) {
        m_weight = call(&FusedOperators::pack,
                        {m_weight, m_padding, m_stride, m_dilation, groups, input.sizes().vec()});
    }
    return m_weight;
}

} // namespace apn

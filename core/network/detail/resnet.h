#pragma once

#include "core/network/detail/backbone.h"
#include "core/network/resnet_layout.h"

namespace apn {

/// A ResNet, frozen and channels-last. On a GPU, cuDNN adds the shortcut and rectifies inside each
/// convolution.
class ResNet final : public TensorBackbone
{
public:
    /// Throws the Errors of layoutOf().
    ResNet(const Weights& weights, const Preprocessing& preprocessing, const Device& device,
           at::ScalarType type);

protected:
    at::Tensor forward(const at::Tensor& images) const override;

private:
    struct Convolution
    {
        at::Tensor weight;
        at::Tensor bias;
        std::array<std::int64_t, 2> stride{};
        std::array<std::int64_t, 2> padding{};

        at::Tensor linear(const at::Tensor& input) const;
        /// With the shortcut added first, if it is defined.
        at::Tensor rectified(const at::Tensor& input, const at::Tensor& shortcut = {}) const;
    };

    struct Block
    {
        std::vector<Convolution> path;
        std::optional<Convolution> projection;
    };

    Convolution m_stem;
    std::vector<Block> m_blocks;
};

} // namespace apn

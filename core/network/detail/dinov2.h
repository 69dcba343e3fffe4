#pragma once

#include "core/network/detail/backbone.h"
#include "core/network/dinov2_layout.h"

namespace apn {

/// A DINOv2, frozen. Its features are the patch tokens after the final layer norm.
class Dinov2 final : public TensorBackbone
{
public:
    /// Throws the Errors of dinov2LayoutOf().
    Dinov2(const Weights& weights, const Preprocessing& preprocessing, const Device& device,
           at::ScalarType type);

protected:
    at::Tensor forward(const at::Tensor& images) const override;

private:
    /// An Affine on the device.
    struct Step
    {
        at::Tensor weight;
        at::Tensor bias;

        at::Tensor linear(const at::Tensor& tokens) const;
        at::Tensor normalised(const at::Tensor& tokens) const;
    };

    struct Layer
    {
        Step attentionNorm;
        Step queryKeyValue;
        Step attentionOutput;
        Step mlpNorm;
        Step mlpInput;
        Step mlpOutput;
    };

    Dinov2Layout m_layout;
    Step m_projection;
    at::Tensor m_firstTokens;
    std::vector<Layer> m_layers;
    Step m_finalNorm;
};

} // namespace apn

#pragma once

#include "core/network/detail/backbone.h"
#include "core/network/detail/input_layer.h"
#include "core/network/dinov2_layout.h"

namespace apn {

/// A DINOv2, frozen. Its features are the patch tokens after the final layer norm.
class Dinov2 final : public Backbone
{
public:
    /// Throws the Errors of dinov2LayoutOf().
    Dinov2(const Weights& weights, const Preprocessing& preprocessing, const Device& device);

    at::Tensor features(std::span<const RgbImage> crops) override;

private:
    /// The two tensors of a linear layer, a convolution or a layer norm.
    struct Affine
    {
        at::Tensor weight;
        at::Tensor bias;

        at::Tensor linear(const at::Tensor& tokens) const;
        at::Tensor normalised(const at::Tensor& tokens) const;
    };

    struct Layer
    {
        Affine attentionNorm;
        Affine queryKeyValue;
        Affine attentionOutput; ///< with its layer scale folded in
        Affine mlpNorm;
        Affine mlpInput;
        Affine mlpOutput; ///< the same
    };

    Dinov2Layout m_layout;
    InputLayer m_input;
    Affine m_projection;
    at::Tensor m_classToken; ///< 1 x 1 x width, with its position added
    at::Tensor m_positions;  ///< 1 x cells x width
    std::vector<Layer> m_layers;
    Affine m_finalNorm;
};

} // namespace apn

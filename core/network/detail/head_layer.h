#pragma once

#include "core/domain/explanation.h"
#include "core/network/detail/tensors.h"

namespace apn {

/// Scales the last dimension to unit length. A zero vector stays zero, which makes its cosines 0.
at::Tensor unitLength(const at::Tensor& vectors);

/// images x cells x 1, with a mean of 1 over each image: how much each cell counts in Pooling::Attention.
/// `cosines` is images x cells x attributes.
at::Tensor attentionOf(const at::Tensor& cosines);

/// The prototype head and the class head, on a device.
class HeadLayer
{
public:
    HeadLayer(const Heads& heads, at::Device device);

    /// `features` is images x rows x columns x feature width.
    std::vector<HeadOutput> apply(const at::Tensor& features) const;

private:
    at::Tensor m_weights; ///< P at unit length, and then W: one product serves both
    Pooling m_pooling;
};

} // namespace apn

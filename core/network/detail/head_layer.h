#pragma once

#include "core/domain/explanation.h"
#include "core/network/detail/tensors.h"

namespace apn {

/// Scales the last dimension to unit length. A zero vector stays zero, which makes its cosines 0.
at::Tensor unitLength(const at::Tensor& vectors);

/// The prototype head and the class head, on a device.
class HeadLayer
{
public:
    HeadLayer(const Heads& heads, at::Device device);

    /// `features` is images x rows x columns x feature width.
    std::vector<HeadOutput> apply(const at::Tensor& features) const;

private:
    at::Tensor m_unitPrototypes;
    at::Tensor m_classWeights;
    Pooling m_pooling;
};

} // namespace apn

#pragma once

#include "core/domain/crop.h"
#include "core/network/detail/tensors.h"

namespace apn {

/// Turns crops into a network's input. Making one also sets LibTorch up for the device.
class InputLayer
{
public:
    InputLayer(const Preprocessing& preprocessing, const Device& device);

    /// images x 3 x side x side, channels-last, on the device. The crops have the preprocessing's size.
    at::Tensor normalised(std::span<const RgbImage> crops) const;

private:
    std::int64_t m_side;
    at::Tensor m_mean;
    at::Tensor m_deviation;
};

} // namespace apn

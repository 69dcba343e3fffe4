#pragma once

#include "core/base/crop.h"
#include "core/network/graph/tensors.h"

namespace apn {

/// Turns crops into a network's input. Making one also sets LibTorch up for the device.
class InputLayer
{
public:
    InputLayer(const Preprocessing& preprocessing, const Device& device);

    // The crops have the preprocessing's size.

    /// images x side x side x 3 bytes on the CPU. For a GPU they are pinned, so that their copy need not be
    /// awaited.
    at::Tensor stacked(std::span<const RgbImage> crops) const;
    /// From those bytes on the device to images x 3 x side x side, channels-last.
    at::Tensor normalised(const at::Tensor& bytes) const;
    at::Tensor normalised(std::span<const RgbImage> crops) const
    {
        return normalised(stacked(crops).to(m_mean.device()));
    }
    /// The same for one crop, without LibTorch. Any thread.
    void normalise(const RgbImage& crop, std::span<float> values) const;

private:
    void requireSize(const RgbImage& crop) const;

    std::int64_t m_side;
    std::array<std::array<float, 256>, RgbImage::channels> m_levels{};
    at::Tensor m_mean;
    at::Tensor m_deviation;
};

} // namespace apn

#include "core/network/inference/input_layer.h"

#include <ATen/Context.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/tensor.h>

namespace apn {

InputLayer::InputLayer(const Preprocessing& preprocessing, const Device& device)
    : m_side(preprocessing.cropSide)
    , m_mean(at::tensor(at::ArrayRef<float>(preprocessing.mean)).to(torchDevice(device)))
    , m_deviation(at::tensor(at::ArrayRef<float>(preprocessing.deviation)).to(torchDevice(device)))
{
    for (std::size_t channel = 0; channel < RgbImage::channels; ++channel) {
        std::ranges::generate(m_levels.at(channel), [&, level = 0.0F]() mutable {
            return ((level++ / 255) - preprocessing.mean.at(channel)) / preprocessing.deviation.at(channel);
        });
    }
    adoptThreads(device);
    if (device.cudaIndex) {
        // cuDNN would otherwise round to ten bits, and the GPU's confidences would drift from the CPU's.
        at::globalContext().setAllowTF32CuDNN(false);
        // And its gradients would be summed in another order each time, whatever the seed.
        at::globalContext().setDeterministicCuDNN(true);
    }
}

void InputLayer::requireSize(const RgbImage& crop) const
{
    TORCH_CHECK(crop.size.width == m_side && crop.size.height == m_side, "a crop has the wrong size");
}

at::Tensor InputLayer::stacked(std::span<const RgbImage> crops) const
{
    at::Tensor bytes = at::empty({std::ssize(crops), m_side, m_side, 3},
                                 at::TensorOptions(at::kByte).pinned_memory(m_mean.is_cuda()));
    for (auto* next = bytes.data_ptr<std::uint8_t>(); const RgbImage& crop : crops) {
        requireSize(crop);
        next = std::ranges::copy(crop.pixels, next).out;
    }
    return bytes;
}

at::Tensor InputLayer::normalised(const at::Tensor& bytes) const
{
    // Interleaved pixels are channels-last already, so the permutation moves no data.
    return bytes.to(at::kFloat).div_(255).sub_(m_mean).div_(m_deviation).permute({0, 3, 1, 2});
}

void InputLayer::normalise(const RgbImage& crop, std::span<float> values) const
{
    requireSize(crop);
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = m_levels[index % RgbImage::channels][crop.pixels[index]];
    }
}

} // namespace apn

#include "core/network/detail/input_layer.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>

namespace apn {

InputLayer::InputLayer(const Preprocessing& preprocessing, const Device& device)
    : m_side(preprocessing.cropSide)
    , m_mean(at::tensor(at::ArrayRef<float>(preprocessing.mean)).to(torchDevice(device)))
    , m_deviation(at::tensor(at::ArrayRef<float>(preprocessing.deviation)).to(torchDevice(device)))
{
    if (device.threads > 0) {
        at::set_num_threads(device.threads);
    }
    if (device.cudaIndex) {
        // cuDNN would otherwise round to ten bits, and the GPU's confidences would drift from the CPU's.
        at::globalContext().setAllowTF32CuDNN(false);
        // And its gradients would be summed in another order each time, whatever the seed.
        at::globalContext().setDeterministicCuDNN(true);
    }
}

at::Tensor InputLayer::normalised(std::span<const RgbImage> crops) const
{
    std::vector<at::Tensor> images;
    for (const RgbImage& crop : crops) {
        TORCH_CHECK(crop.size.width == m_side && crop.size.height == m_side, "a crop has the wrong size");
        images.push_back(borrow(crop.pixels, {m_side, m_side, 3}));
    }
    // Interleaved pixels are channels-last already, so the permutation moves no data.
    const at::Tensor bytes = at::stack(images).to(m_mean.device());
    return bytes.to(at::kFloat).div_(255).sub_(m_mean).div_(m_deviation).permute({0, 3, 1, 2});
}

} // namespace apn

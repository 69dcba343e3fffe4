#include "core/network/detail/resnet.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>

#include <set>

namespace apn {
namespace {

constexpr const char* plainResNetAdvice =
    "The backbone must be a plain ResNet with torchvision's or timm's names.";

void configure(const Device& device)
{
    if (device.threads > 0) {
        at::set_num_threads(device.threads);
    }
    if (device.cudaIndex) {
        // cuDNN would otherwise round to ten bits, and the GPU's confidences would drift from the CPU's.
        at::globalContext().setAllowTF32CuDNN(false);
    }
}

} // namespace

/// Builds layers from named weights, checking each shape, and remembers which weights it has used.
class ResNet::Loader
{
public:
    Loader(const Weights& weights, const Device& device)
        : m_weights(&weights)
        , m_device(device)
    {
        configure(device);
    }

    bool has(const std::string& name) const { return m_weights->contains(name); }

    Convolution convolution(const std::string& name, const std::string& norm, std::int64_t inputs,
                            std::int64_t kernel, std::int64_t stride)
    {
        constexpr double epsilon = 1e-5;
        const std::vector<std::int64_t>& shape = find(name + ".weight").shape;
        const std::int64_t outputs = shape.empty() ? 1 : std::max<std::int64_t>(shape.front(), 1);
        const at::Tensor weight = take(name + ".weight", {outputs, inputs, kernel, kernel});
        const auto statistic = [&](const char* part) { return take(norm + part, {outputs}); };
        const at::Tensor scale = statistic(".weight").div(statistic(".running_var").add(epsilon).sqrt());
        const at::Tensor bias = statistic(".bias").sub(statistic(".running_mean").mul(scale));
        return {weight.mul(scale.view({-1, 1, 1, 1})), bias, stride, m_device};
    }

    Block block(const std::string& prefix, std::int64_t inputs, std::int64_t stride)
    {
        Block block;
        const auto append = [&](const std::string& number, std::int64_t kernel, std::int64_t step) {
            const std::int64_t channels = block.path.empty() ? inputs : block.path.back().outputChannels();
            block.path.push_back(
                convolution(prefix + "conv" + number, prefix + "bn" + number, channels, kernel, step));
        };
        if (has(prefix + "bn3.weight") || has(prefix + "conv3.weight")) {
            append("1", 1, 1);
            append("2", 3, stride);
            append("3", 1, 1);
        } else {
            append("1", 3, stride);
            append("2", 3, 1);
        }
        const std::int64_t outputs = block.path.back().outputChannels();
        if (stride != 1 || outputs != inputs || has(prefix + "downsample.0.weight")) {
            take(prefix + "downsample.0.weight", {outputs, inputs, 1, 1});
            block.projection =
                convolution(prefix + "downsample.0", prefix + "downsample.1", inputs, 1, stride);
        }
        return block;
    }

    /// A variant with extra layers would load and give wrong features, so leftovers are an error.
    void requireAllUsed() const
    {
        for (const auto& [name, array] : *m_weights) {
            if (!m_used.contains(name) && !name.starts_with("fc.") &&
                !name.ends_with(".num_batches_tracked")) {
                throw Error({}, "the tensor " + name + " has no place in a ResNet", plainResNetAdvice);
            }
        }
    }

private:
    const Array& find(const std::string& name) const
    {
        if (!has(name)) {
            throw Error({}, "the tensor " + name + " is missing", plainResNetAdvice);
        }
        return m_weights->at(name);
    }

    at::Tensor take(const std::string& name, at::IntArrayRef shape)
    {
        const Array& array = find(name);
        if (!shape.equals(array.shape)) {
            throw Error(
                {},
                c10::str("the tensor ", name, " has shape ", at::IntArrayRef(array.shape), ", not ", shape),
                plainResNetAdvice);
        }
        m_used.insert(name);
        return borrow(array.values, shape);
    }

    const Weights* m_weights;
    Device m_device;
    std::set<std::string> m_used;
};

ResNet::ResNet(const Weights& weights, const Preprocessing& preprocessing, const Device& device)
    : ResNet(Loader(weights, device), preprocessing, device)
{
}

ResNet::ResNet(Loader loader, const Preprocessing& preprocessing, const Device& device)
    : m_stem(loader.convolution("conv1", "bn1", 3, 7, 2))
    , m_side(preprocessing.cropSide)
    , m_mean(at::tensor(at::ArrayRef<float>(preprocessing.mean)).to(torchDevice(device)))
    , m_deviation(at::tensor(at::ArrayRef<float>(preprocessing.deviation)).to(torchDevice(device)))
{
    for (int layer = 1; layer <= 4; ++layer) {
        const auto prefix = [layer](int index) { return c10::str("layer", layer, ".", index, "."); };
        for (int index = 0; index == 0 || loader.has(prefix(index) + "conv1.weight"); ++index) {
            const std::int64_t inputs = m_blocks.empty() ? m_stem.outputChannels() : featureWidth();
            m_blocks.push_back(loader.block(prefix(index), inputs, layer > 1 && index == 0 ? 2 : 1));
        }
    }
    loader.requireAllUsed();
}

std::string ResNet::architecture() const
{
    std::size_t depth = 2; // by convention, the stem and the ImageNet classifier count
    for (const Block& block : m_blocks) {
        depth += block.path.size();
    }
    return "ResNet-" + std::to_string(depth);
}

at::Tensor ResNet::features(std::span<const RgbImage> crops)
{
    at::Tensor activations = at::max_pool2d(m_stem.rectified(normalised(crops)), 3, 2, 1);
    for (Block& block : m_blocks) {
        const at::Tensor shortcut = block.projection ? block.projection->linear(activations) : activations;
        for (std::size_t step = 0; step + 1 < block.path.size(); ++step) {
            activations = block.path[step].rectified(activations);
        }
        activations = block.path.back().rectifiedSum(activations, shortcut);
    }
    return activations.permute({0, 2, 3, 1}).contiguous();
}

at::Tensor ResNet::normalised(std::span<const RgbImage> crops) const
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

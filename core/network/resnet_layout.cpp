#include "core/network/resnet_layout.h"

#include "core/domain/error.h"

#include <algorithm>
#include <set>

namespace apn {
namespace {

Error tensorError(const std::string& name, const std::string& fault)
{
    return {{},
            "the tensor " + name + " " + fault,
            "The backbone must be a plain ResNet with torchvision's or timm's names."};
}

/// Finds layers in named weights, checking each shape, and remembers which weights it has used.
class Surveyor
{
public:
    explicit Surveyor(const Weights& weights)
        : m_weights(&weights)
    {
    }

    bool hasAny(const std::string& prefix) const
    {
        const auto next = m_weights->lower_bound(prefix);
        return next != m_weights->end() && next->first.starts_with(prefix);
    }

    ConvolutionLayout convolution(const std::string& name, const std::string& norm, std::int64_t inputs,
                                  std::int64_t kernel, std::int64_t stride)
    {
        // Two that agree outvote the third, so that the error names the tensor that is wrong.
        const std::int64_t own = lengthOf(name + ".weight");
        const std::int64_t scales = lengthOf(norm + ".weight");
        const std::int64_t outputs = scales == lengthOf(norm + ".bias") ? scales : own;
        take(name + ".weight", {outputs, inputs, kernel, kernel});
        for (const char* part : {".weight", ".bias", ".running_mean", ".running_var"}) {
            take(norm + part, {outputs});
        }
        return {.name = name, .norm = norm, .outputs = outputs, .stride = stride};
    }

    BlockLayout block(int layer, const std::string& prefix, std::int64_t inputs, std::int64_t stride)
    {
        BlockLayout block{.layer = layer};
        const auto append = [&](const std::string& number, std::int64_t kernel, std::int64_t step) {
            const std::int64_t channels = block.path.empty() ? inputs : block.path.back().outputs;
            block.path.push_back(
                convolution(prefix + "conv" + number, prefix + "bn" + number, channels, kernel, step));
        };
        if (hasAny(prefix + "bn3.") || hasAny(prefix + "conv3.")) {
            append("1", 1, 1);
            append("2", 3, stride);
            append("3", 1, 1);
        } else {
            append("1", 3, stride);
            append("2", 3, 1);
        }
        const std::int64_t outputs = block.path.back().outputs;
        if (stride != 1 || outputs != inputs || hasAny(prefix + "downsample.")) {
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
                throw tensorError(name, "has no place in a ResNet");
            }
        }
    }

private:
    const std::vector<std::int64_t>& shapeOf(const std::string& name) const
    {
        if (!m_weights->contains(name)) {
            throw tensorError(name, "is missing");
        }
        return m_weights->at(name).shape;
    }

    std::int64_t lengthOf(const std::string& name) const
    {
        return shapeOf(name).empty() ? 1 : std::max<std::int64_t>(shapeOf(name).front(), 1);
    }

    void take(const std::string& name, const std::vector<std::int64_t>& shape)
    {
        if (shapeOf(name) != shape) {
            throw tensorError(name, "has shape " + shapeText(shapeOf(name)) + ", not " + shapeText(shape));
        }
        m_used.insert(name);
    }

    const Weights* m_weights;
    std::set<std::string> m_used;
};

} // namespace

std::size_t ResNetLayout::depth() const
{
    std::size_t count = 2; // by convention, the stem and the ImageNet classifier count
    for (const BlockLayout& block : blocks) {
        count += block.path.size();
    }
    return count;
}

ResNetLayout layoutOf(const Weights& weights)
{
    Surveyor surveyor(weights);
    ResNetLayout layout{.stem = surveyor.convolution("conv1", "bn1", 3, 7, 2)};
    for (int layer = 1; layer <= 4; ++layer) {
        const auto prefix = [layer](int index) {
            return "layer" + std::to_string(layer) + "." + std::to_string(index) + ".";
        };
        // Looking one further names a block that is missing as a whole.
        for (int index = 0;
             index == 0 || surveyor.hasAny(prefix(index)) || surveyor.hasAny(prefix(index + 1)); ++index) {
            layout.blocks.push_back(
                surveyor.block(layer, prefix(index), layout.featureWidth(), layer > 1 && index == 0 ? 2 : 1));
        }
    }
    surveyor.requireAllUsed();
    return layout;
}

std::string shapeText(std::span<const std::int64_t> shape)
{
    constexpr std::size_t maxShown = 8;
    std::string text;
    for (const std::int64_t length : shape.first(std::min(shape.size(), maxShown))) {
        text += (text.empty() ? "" : ", ") + std::to_string(length);
    }
    return "[" + text + "]";
}

} // namespace apn

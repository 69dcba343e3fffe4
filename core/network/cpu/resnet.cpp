#include "core/network/cpu/backbones.h"
#include "core/network/cpu/convolution.h"
#include "core/network/folded_weights.h"

#include <algorithm>
#include <span>

namespace apn::cpu {
namespace {

constexpr Finish rectified{.activation = Activation::Relu};

class ResNet final : public Backbone
{
public:
    ResNet(const Weights& weights, const ResNetLayout& layout, int cropSide, const Kernels& kernels)
        : m_stem(make(weights, layout.stem, cropSide, rectified, kernels))
        , m_side(pooling().outputSide())
        , m_width(layout.featureWidth())
    {
        for (const BlockLayout& plan : layout.blocks) {
            Block& block = m_blocks.emplace_back();
            if (const std::optional<ConvolutionLayout>& projection = plan.projection) {
                block.projection = make(weights, *projection, m_side, {}, kernels);
            }
            for (const ConvolutionLayout& step : plan.path) {
                const Finish finish{.activation = Activation::Relu,
                                    .addToOutput = &step == &plan.path.back()};
                m_side = block.path.emplace_back(make(weights, step, m_side, finish, kernels))
                             .shape()
                             .outputSide();
            }
        }
    }

    std::array<std::int64_t, 3> featureShape() const override { return {m_side, m_side, m_width}; }

    void apply(const Cores& cores, float* crop, float* features) const override
    {
        float* trunk = scratch(Use::Trunk, m_largest);
        float* otherTrunk = scratch(Use::OtherTrunk, m_largest);
        float* branch = scratch(Use::Branch, m_largest);
        float* otherBranch = scratch(Use::OtherBranch, m_largest);
        m_stem.apply(cores, crop, otherTrunk);
        pool(cores, otherTrunk, trunk);
        for (const Block& block : m_blocks) {
            float* input = trunk;
            if (block.projection) {
                std::swap(trunk, otherTrunk);
                block.projection->apply(cores, input, trunk);
            }
            for (const Convolution& step : std::span(block.path).first(block.path.size() - 1)) {
                step.apply(cores, input, branch);
                input = branch;
                std::swap(branch, otherBranch);
            }
            block.path.back().apply(cores, input, trunk);
        }
        std::copy_n(trunk, m_side * m_side * m_width, features);
    }

private:
    struct Block
    {
        std::vector<Convolution> path;
        std::optional<Convolution> projection;
    };

    Convolution make(const Weights& weights, const ConvolutionLayout& layout, std::int64_t side,
                     Finish finish, const Kernels& kernels)
    {
        const auto [weight, bias] = foldedConvolution(weights, layout);
        const ConvolutionShape shape{.inputSide = side,
                                     .inputs = weight.shape[3],
                                     .outputs = weight.shape[0],
                                     .kernelSide = weight.shape[1],
                                     .stride = layout.stride,
                                     .padding = weight.shape[1] / 2};
        m_largest = std::max(m_largest, shape.outputSize());
        return {shape, weight.values.data(), bias.values.data(), finish, kernels, m_arena};
    }

    ConvolutionShape pooling() const
    {
        return {.inputSide = m_stem.shape().outputSide(),
                .outputs = m_stem.shape().outputs,
                .kernelSide = 3,
                .stride = 2,
                .padding = 1};
    }

    /// The input is rectified, so 0 serves as the least.
    void pool(const Cores& cores, const float* input, float* output) const
    {
        const ConvolutionShape shape = pooling();
        const std::int64_t side = shape.outputSide();
        cores.forEach(side * side, [&](std::int64_t pixel) {
            float* to = output + (pixel * shape.outputs);
            std::fill_n(to, shape.outputs, 0.0F);
            for (std::int64_t place = 0; place < 9; ++place) {
                const std::int64_t row = (2 * (pixel / side)) + (place / 3) - 1;
                const std::int64_t column = (2 * (pixel % side)) + (place % 3) - 1;
                if (std::min(row, column) >= 0 && std::max(row, column) < shape.inputSide) {
                    cores.kernels->raise(input + (((row * shape.inputSide) + column) * shape.outputs),
                                         shape.outputs, to);
                }
            }
        });
    }

    Arena m_arena;
    std::int64_t m_largest = 0; ///< of any layer's output
    Convolution m_stem;
    std::vector<Block> m_blocks;
    std::int64_t m_side;
    std::int64_t m_width;
};

} // namespace

std::unique_ptr<Backbone> makeResNet(const Weights& weights, int cropSide, const Kernels& kernels)
{
    return std::make_unique<ResNet>(weights, layoutOf(weights), cropSide, kernels);
}

} // namespace apn::cpu

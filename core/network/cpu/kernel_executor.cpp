#include "core/network/cpu/kernel_executor.h"

#include <algorithm>
#include <limits>

namespace apn::cpu {
namespace {

constexpr std::int64_t headWidth = Layer::headWidth;

void normalise(const Cores& cores, LayerNorm layerNorm, const Affine& norm, float epsilon, Rows input,
               Rows output)
{
    cores.forEach(input.count, [&](std::int64_t row) {
        layerNorm(input.row(row), std::ssize(norm.bias.values), norm.weight.values.data(),
                  norm.bias.values.data(), epsilon, output.row(row));
    });
}

/// One head, on one thread. `queries` starts at its columns, and its keys and values are `width` further
/// each.
void attend(const Kernels& kernels, Rows queries, std::int64_t width, Rows output)
{
    constexpr std::int64_t together = 48; // so that their scores stay in the cache
    const Cores alone{.kernels = &kernels};
    PackedMatrix keys{.depth = headWidth, .columns = queries.count, .panelWidth = kernels.panelWidth};
    const std::int64_t padded = keys.paddedColumns();
    const std::int64_t whole = (queries.count + widestVector - 1) / widestVector * widestVector;
    keys.panels = scratch(Use::Attention, ((2 * headWidth) + together) * padded);
    const PackedMatrix values{.panels = keys.panels + (headWidth * padded),
                              .depth = queries.count,
                              .columns = headWidth,
                              .panelWidth = kernels.panelWidth};
    std::fill_n(keys.column(padded - kernels.panelWidth), headWidth * kernels.panelWidth, 0.0F);
    keys.fill(queries.values + width, 1, queries.stride);
    keys.columns = padded;
    values.fill(queries.values + (2 * width), queries.stride, 1);
    for (std::int64_t first = 0; first < queries.count; first += together) {
        const std::int64_t count = std::min(together, queries.count - first);
        const Rows scores{.values = values.panels + (headWidth * padded), .count = count, .stride = padded};
        keys.multiply(alone, {.values = queries.row(first), .count = count, .stride = queries.stride},
                      scores);
        for (std::int64_t row = 0; row < count; ++row) {
            std::fill(scores.row(row) + queries.count, scores.row(row) + whole,
                      -std::numeric_limits<float>::infinity());
            kernels.softmax(scores.row(row), whole);
        }
        values.multiply(alone, scores,
                        {.values = output.row(first), .count = count, .stride = output.stride});
    }
}

/// The input is rectified, so 0 serves as the least.
void pool(const Cores& cores, const ConvolutionShape& shape, Rows input, Rows output)
{
    const std::int64_t side = shape.outputSide();
    cores.forEach(side * side, [&](std::int64_t pixel) {
        std::fill_n(output.row(pixel), shape.outputs, 0.0F);
        for (std::int64_t place = 0; place < 9; ++place) {
            const std::int64_t row = (2 * (pixel / side)) + (place / 3) - 1;
            const std::int64_t column = (2 * (pixel % side)) + (place % 3) - 1;
            if (std::min(row, column) >= 0 && std::max(row, column) < shape.inputSide) {
                cores.kernels->raise(input.row((row * shape.inputSide) + column), shape.outputs,
                                     output.row(pixel));
            }
        }
    });
}

} // namespace

KernelExecutor::KernelExecutor(const BackboneGraph& graph, int cropSide, const Kernels& kernels,
                               const IntegerKernels* integers, std::span<const std::vector<float>> samples)
    : m_integers(integers)
{
    std::vector<std::map<Slot, std::vector<float>>>
        memories; // each sample goes through the layers as they are made
    memories.reserve(samples.size());
    for (const std::vector<float>& crop : samples) {
        memories.push_back({{Slot::Input, crop}});
    }
    std::map<Slot, Shape> shapes{{Slot::Input, {.side = cropSide, .width = 3}}};
    for (const Layer& layer : graph.layers) {
        Step& step = m_steps.emplace_back(
            Step{.input = layer.input, .output = layer.output, .from = shapes.at(layer.input)});
        std::vector<Rows> inputs;
        inputs.reserve(memories.size());
        for (auto& memory : memories) {
            inputs.push_back(step.from.at(memory[step.input].data()));
        }
        prepare(step, layer, kernels, inputs);
        for (auto input = inputs.begin(); auto& memory : memories) {
            memory[step.output].resize(step.to.count * step.to.stride);
            step.run({.kernels = &kernels}, *input++, step.to.at(memory[step.output].data()));
        }
        m_last = shapes[layer.output] = step.to;
        m_largest = std::max(m_largest, m_last.count * m_last.stride);
    }
}

void KernelExecutor::prepare(Step& step, const Layer& layer, const Kernels& kernels,
                             std::span<const Rows> samples)
{
    Affine affine = layer.weights ? layer.weights() : Affine();
    const Finish finish{.activation = layer.activation,
                        .addToOutput = layer.addToOutput || layer.kind == Layer::Kind::Tokens};
    const Shape from = step.from;
    const IntegerProducts* linear = m_integers != nullptr ? &m_integers->linear : nullptr;
    const auto tokens = [&](std::int64_t width, std::int64_t padding = 0) {
        return Shape{.side = from.side, .count = from.count, .width = width, .stride = width + padding};
    };
    const auto grid = [](const ConvolutionShape& shape) {
        const std::int64_t side = shape.outputSide();
        return Shape{.side = side, .count = side * side, .width = shape.outputs, .stride = shape.outputs};
    };
    switch (layer.kind) {
    case Layer::Kind::Convolution:
    case Layer::Kind::Tokens: {
        const ConvolutionShape shape{.inputSide = from.side,
                                     .inputs = from.width,
                                     .outputs = affine.weight.shape[0],
                                     .kernelSide = affine.weight.shape[1],
                                     .stride = layer.stride,
                                     .padding = layer.padding};
        step.to = grid(shape);
        const std::int64_t before =
            layer.kind == Layer::Kind::Tokens ? affine.firstTokens.shape[0] - step.to.count : 0;
        step.to.count += before;
        step.run = [before, first = std::move(affine.firstTokens.values),
                    convolution = Convolution(shape, affine.weight.values.data(), affine.bias.values.data(),
                                              finish, kernels, m_arena, linear,
                                              samples)](const Cores& cores, Rows input, Rows output) {
            std::ranges::copy(first, output.values);
            convolution.apply(cores, input.values, output.row(before));
        };
        break;
    }
    case Layer::Kind::MaxPool: {
        const ConvolutionShape shape{
            .inputSide = from.side, .outputs = from.width, .kernelSide = 3, .stride = 2, .padding = 1};
        step.to = grid(shape);
        step.run = [shape](const Cores& cores, Rows input, Rows output) {
            pool(cores, shape, input, output);
        };
        break;
    }
    case Layer::Kind::Norm:
        step.to = tokens(from.width);
        step.run = [norm = std::move(affine), epsilon = layer.normEpsilon,
                    layerNorm = m_integers != nullptr ? m_integers->layerNorm : kernels.layerNorm](
                       const Cores& cores, Rows input, Rows output) {
            normalise(cores, layerNorm, norm, epsilon, input, output);
        };
        break;
    case Layer::Kind::Linear:
        // The extra vector keeps neighbouring rows out of each other's cache sets.
        step.to = tokens(affine.weight.shape[0], layer.addToOutput ? 0 : widestVector);
        if (linear != nullptr) {
            step.run = [finish, matrix = IntegerMatrix(affine.weight.values.data(), affine.bias.values.data(),
                                                       from.width, step.to.width, samples, kernels, *linear,
                                                       m_arena)](const Cores& cores, Rows input,
                                                                 Rows output) {
                matrix.multiply(cores, input, output, finish);
            };
            break;
        }
        step.run = [finish, matrix = packedLayer(affine.weight.values.data(), affine.bias.values.data(),
                                                 from.width, step.to.width, kernels,
                                                 m_arena)](const Cores& cores, Rows input, Rows output) {
            matrix.multiply(cores, input, output, finish);
        };
        break;
    case Layer::Kind::Attention:
        step.to = tokens(from.width / 3);
        step.run = [width = step.to.width, integers = m_integers](const Cores& cores, Rows input,
                                                                  Rows output) {
            cores.forEach(width / headWidth, [&](std::int64_t head) {
                const auto columnsOf = [head](Rows rows) {
                    rows.values += head * headWidth;
                    return rows;
                };
                if (integers != nullptr) {
                    attendInShorts(*integers, cores.kernels->panelWidth, columnsOf(input), width,
                                   columnsOf(output));
                } else {
                    attend(*cores.kernels, columnsOf(input), width, columnsOf(output));
                }
            });
        };
    }
}

void KernelExecutor::apply(const Cores& cores, float* crop, float* features, float* firstToken) const
{
    const std::array<float*, static_cast<std::size_t>(Slot::Count)> memory{
        crop, scratch(Use::Trunk, m_largest), scratch(Use::OtherTrunk, m_largest),
        scratch(Use::Branch, m_largest), scratch(Use::OtherBranch, m_largest)};
    const auto rowsOf = [&](Slot slot, const Shape& shape) {
        return shape.at(memory.at(static_cast<std::size_t>(slot)));
    };
    for (const Step& step : m_steps) {
        step.run(cores, rowsOf(step.input, step.from), rowsOf(step.output, step.to));
    }
    const std::int64_t cells = m_last.side * m_last.side;
    const Rows last = rowsOf(m_steps.back().output, m_last);
    std::copy_n(last.row(m_last.count - cells), cells * m_last.width, features);
    std::copy_n(last.values, m_last.width, firstToken);
}

} // namespace apn::cpu

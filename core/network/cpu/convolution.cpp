#include "core/network/cpu/convolution.h"

#include <algorithm>
#include <array>

namespace apn::cpu {
namespace {

constexpr std::size_t mostPoints = 36;

std::int64_t tileSideFor(const ConvolutionShape& shape, Finish finish)
{
    if (shape.kernelSide != 3 || shape.stride != 1 || shape.padding != 1 ||
        finish.activation != Activation::Relu || shape.inputs % widestVector != 0 ||
        shape.outputs % widestVector != 0 || shape.inputSide < 12) {
        return 0;
    }
    return shape.inputSide < 24 ? 2 : 4;
}

/// Lavin and Gray's G, on one row or column of a kernel.
std::array<float, 6> spreadKernel(std::int64_t tileSide, float left, float middle, float right)
{
    if (tileSide == 2) {
        return {left, (left + middle + right) / 2, (left - middle + right) / 2, right};
    }
    const float outer = (left / 24) + (right / 6);
    return {left / 4,
            -(left + middle + right) / 6,
            -(left - middle + right) / 6,
            outer + (middle / 12),
            outer - (middle / 12),
            right};
}

} // namespace

Convolution::Convolution(const ConvolutionShape& shape, const float* weight, const float* bias, Finish finish,
                         const Kernels& kernels, Arena& arena, const IntegerProducts* integers,
                         std::span<const Rows> samples)
    : m_shape(shape)
    , m_finish(finish)
    , m_tileSide(tileSideFor(shape, finish))
    , m_bias(bias, bias + shape.outputs)
    , m_blank(shape.inputs)
{
    // Bytes are too coarse for a photograph's pixels, and Winograd's large tiles save as many products.
    if (integers != nullptr && shape.inputs >= widestVector &&
        (m_tileSide == 0 || (m_tileSide == 2 && integers->areBytes()))) {
        m_tileSide = 0;
        m_integers.emplace(weight, bias, shape.depth(), shape.outputs,
                           samples.first(shape.kernelSide == 1 ? samples.size() : 0), kernels, *integers,
                           arena);
    } else if (m_tileSide > 0) {
        packWinograd(weight, kernels, arena);
    } else {
        m_matrices.push_back(packedLayer(weight, bias, shape.depth(), shape.outputs, kernels, arena));
    }
}

void Convolution::packWinograd(const float* weight, const Kernels& kernels, Arena& arena)
{
    const std::int64_t side = m_tileSide + 2;
    const std::int64_t inputs = m_shape.inputs;
    const std::int64_t pointStride = (m_shape.outputs * inputs) + widestVector;
    std::vector<float> spread(side * side * pointStride);
    for (std::int64_t pair = 0; pair < m_shape.outputs * inputs; ++pair) {
        const float* taps = weight + ((pair / inputs) * 9 * inputs) + (pair % inputs);
        const auto spreadRow = [&](std::int64_t row) {
            return spreadKernel(m_tileSide, taps[3 * row * inputs], taps[((3 * row) + 1) * inputs],
                                taps[((3 * row) + 2) * inputs]);
        };
        const std::array rows{spreadRow(0), spreadRow(1), spreadRow(2)};
        for (std::int64_t column = 0; column < side; ++column) {
            const std::array<float, 6> values =
                spreadKernel(m_tileSide, rows[0][column], rows[1][column], rows[2][column]);
            for (std::int64_t row = 0; row < side; ++row) {
                spread[(((row * side) + column) * pointStride) + pair] = values[row];
            }
        }
    }
    for (std::int64_t point = 0; point < side * side; ++point) {
        m_matrices.emplace_back(PackedMatrix::zeros(inputs, m_shape.outputs, kernels, arena))
            .fill(&spread[point * pointStride], 1, inputs);
    }
}

void Convolution::apply(const Cores& cores, float* input, float* output) const
{
    const std::int64_t pixels = m_shape.inputSide * m_shape.inputSide;
    if (m_tileSide > 0) {
        applyWinograd(cores, input, output);
    } else if (m_shape.kernelSide > 1 || m_shape.stride > 1) {
        applyToPatches(cores, input, output);
    } else {
        multiply(cores, {.values = input, .count = pixels, .stride = m_shape.inputs},
                 {.values = output, .count = pixels, .stride = m_shape.outputs});
    }
}

void Convolution::multiply(const Cores& cores, Rows input, Rows output) const
{
    if (m_integers) {
        m_integers->multiply(cores, input, output, m_finish);
    } else {
        m_matrices.front().multiply(cores, input, output, m_finish);
    }
}

void Convolution::copyPatch(const float* input, std::int64_t pixel, float* patch) const
{
    const auto [side, channels, outputs, kernelSide, stride, padding] = m_shape;
    const std::int64_t top = ((pixel / m_shape.outputSide()) * stride) - padding;
    const std::int64_t left = ((pixel % m_shape.outputSide()) * stride) - padding;
    const std::int64_t first = std::max<std::int64_t>(left, 0);
    const std::int64_t count = std::min(left + kernelSide, side) - first;
    if (count < kernelSide || top < 0 || top + kernelSide > side) {
        std::fill_n(patch, kernelSide * kernelSide * channels, 0.0F);
    }
    for (std::int64_t row = std::max<std::int64_t>(top, 0); row < std::min(top + kernelSide, side); ++row) {
        std::copy_n(input + (((row * side) + first) * channels), count * channels,
                    patch + ((((row - top) * kernelSide) + first - left) * channels));
    }
}

void Convolution::applyToPatches(const Cores& cores, const float* input, float* output) const
{
    const std::int64_t pixels = m_shape.outputSide() * m_shape.outputSide();
    const std::int64_t together = std::min(pixels, std::int64_t{264} * cores.threads);
    float* buffer = scratch(Use::Patches, together * m_shape.depth());
    for (std::int64_t first = 0; first < pixels; first += together) {
        const Rows patches{
            .values = buffer, .count = std::min(together, pixels - first), .stride = m_shape.depth()};
        cores.forEach(patches.count,
                      [&](std::int64_t index) { copyPatch(input, first + index, patches.row(index)); });
        multiply(cores, patches,
                 {.values = output + (first * m_shape.outputs),
                  .count = patches.count,
                  .stride = m_shape.outputs});
    }
}

void Convolution::applyWinograd(const Cores& cores, const float* input, float* output) const
{
    const std::int64_t side = m_shape.inputSide;
    const std::int64_t across = (side + m_tileSide - 1) / m_tileSide;
    const std::int64_t together = std::min<std::int64_t>(across * across, 49);
    // The extra vector keeps a tile's points out of each other's cache sets.
    const std::int64_t inStride = (together * m_shape.inputs) + widestVector;
    const std::int64_t outStride = (together * m_shape.outputs) + widestVector;
    float* spread = scratch(Use::Patches, std::ssize(m_matrices) * inStride);
    float* products = scratch(Use::Products, std::ssize(m_matrices) * outStride);
    /// Calls `visit` with each place of a tile and its margin, and with its pixel or else -1.
    const auto forEachPixel = [&](std::int64_t tile, std::int64_t margin, const auto& visit) {
        const std::int64_t top = ((tile / across) * m_tileSide) - margin;
        const std::int64_t left = ((tile % across) * m_tileSide) - margin;
        const std::int64_t reach = m_tileSide + (2 * margin);
        for (std::int64_t row = top, place = 0; row < top + reach; ++row) {
            for (std::int64_t column = left; column < left + reach; ++column) {
                visit(place++, std::min(row, column) >= 0 && std::max(row, column) < side
                                   ? (row * side) + column
                                   : -1);
            }
        }
    };
    for (std::int64_t first = 0; first < across * across; first += together) {
        const std::int64_t tiles = std::min(together, (across * across) - first);
        cores.forEach(tiles, [&](std::int64_t tile) {
            std::array<const float*, mostPoints> pixels{};
            forEachPixel(first + tile, 1, [&](std::int64_t place, std::int64_t pixel) {
                pixels[place] = pixel < 0 ? m_blank.data() : input + (pixel * m_shape.inputs);
            });
            cores.kernels->toWinograd(pixels.data(), {.side = m_tileSide,
                                                      .channels = m_shape.inputs,
                                                      .points = spread + (tile * m_shape.inputs),
                                                      .pointStride = inStride});
        });
        cores.forEach(std::ssize(m_matrices), [&](std::int64_t point) {
            m_matrices[point].multiply(
                {.kernels = cores.kernels},
                {.values = spread + (point * inStride), .count = tiles, .stride = m_shape.inputs},
                {.values = products + (point * outStride), .count = tiles, .stride = m_shape.outputs});
        });
        cores.forEach(tiles, [&](std::int64_t tile) {
            std::array<float*, mostPoints> pixels{};
            forEachPixel(first + tile, 0, [&](std::int64_t place, std::int64_t pixel) {
                pixels[place] = pixel < 0 ? nullptr : output + (pixel * m_shape.outputs);
            });
            cores.kernels->fromWinograd({.side = m_tileSide,
                                         .channels = m_shape.outputs,
                                         .points = products + (tile * m_shape.outputs),
                                         .pointStride = outStride},
                                        m_bias.data(), m_finish.addToOutput, pixels.data());
        });
    }
}

} // namespace apn::cpu

#include "core/network/cpu/packed_matrix.h"

#include <algorithm>

namespace apn::cpu {

PackedMatrix PackedMatrix::zeros(std::int64_t depth, std::int64_t columns, const Kernels& kernels,
                                 Arena& arena)
{
    PackedMatrix matrix{.depth = depth, .columns = columns, .panelWidth = kernels.panelWidth};
    matrix.panels = arena.take(depth * matrix.paddedColumns());
    return matrix;
}

void PackedMatrix::fill(const float* values, std::int64_t depthStep, std::int64_t columnStep) const
{
    // A few columns at a time, so that what is read across stays in the cache.
    constexpr std::int64_t together = 8;
    const std::int64_t step = columnStep == 1 ? panelWidth : together;
    for (std::int64_t first = 0; first < columns; first += step) {
        const std::int64_t count = std::min(step, columns - first);
        float* to = column(first);
        const float* from = values + (first * columnStep);
        for (std::int64_t row = 0; row < depth; ++row, to += panelWidth, from += depthStep) {
            if (columnStep == 1) {
                std::copy_n(from, count, to);
                continue;
            }
            for (std::int64_t index = 0; index < count; ++index) {
                to[index] = from[index * columnStep];
            }
        }
    }
}

void PackedMatrix::multiply(const Cores& cores, Rows input, Rows output, Finish finish) const
{
    forEachPanel(cores, input, output, finish, [&](const PanelProduct& product, std::int64_t, std::int64_t) {
        cores.kernels->multiply(product);
    });
}

void PackedMatrix::forEachPanel(
    const Cores& cores, Rows input, Rows output, Finish finish,
    const std::function<void(const PanelProduct&, std::int64_t, std::int64_t)>& run) const
{
    constexpr std::int64_t mostRows = 264;
    const std::int64_t panelCount = paddedColumns() / panelWidth;
    const std::int64_t blocks =
        std::min(input.count, std::max((input.count + mostRows - 1) / mostRows,
                                       (cores.threads + panelCount - 1) / panelCount));
    cores.forEach(blocks * panelCount, [&](std::int64_t task) {
        const std::int64_t first = (task / panelCount) * input.count / blocks;
        const std::int64_t end = ((task / panelCount) + 1) * input.count / blocks;
        const std::int64_t offset = (task % panelCount) * panelWidth;
        run({.input = input.row(first),
             .inputStride = input.stride,
             .rows = end - first,
             .depth = depth,
             .panel = column(offset),
             .bias = bias != nullptr ? bias + offset : nullptr,
             .columns = std::min(panelWidth, columns - offset),
             .output = output.row(first) + offset,
             .outputStride = output.stride,
             .addToOutput = finish.addToOutput,
             .activation = finish.activation},
            first, offset);
    });
}

PackedMatrix packedLayer(const float* weight, const float* bias, std::int64_t depth, std::int64_t columns,
                         const Kernels& kernels, Arena& arena)
{
    float* paddedBias = arena.take(columns + kernels.panelWidth);
    std::copy_n(bias, columns, paddedBias);
    PackedMatrix matrix = PackedMatrix::zeros(depth, columns, kernels, arena);
    matrix.bias = paddedBias;
    matrix.fill(weight, 1, depth);
    return matrix;
}

} // namespace apn::cpu

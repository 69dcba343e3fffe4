#pragma once

#include "core/network/cpu/cores.h"

namespace apn::cpu {

/// A matrix in someone else's memory.
struct Rows
{
    float* values = nullptr;
    std::int64_t count = 0;
    std::int64_t stride = 0;

    float* row(std::int64_t index) const { return values + (index * stride); }
};

/// What follows a product.
struct Finish
{
    Activation activation = Activation::None;
    bool addToOutput = false;
};

/// The right side of a product, depth x columns, cut into panels of as many columns as the kernels take at
/// once. It does not own its memory.
struct PackedMatrix
{
    float* panels = nullptr;
    const float* bias = nullptr; ///< paddedColumns() values, or null
    std::int64_t depth = 0;
    std::int64_t columns = 0;
    std::int64_t panelWidth = 0;

    /// All zero, without a bias.
    static PackedMatrix zeros(std::int64_t depth, std::int64_t columns, const Kernels& kernels, Arena& arena);

    std::int64_t paddedColumns() const { return (columns + panelWidth - 1) / panelWidth * panelWidth; }
    /// Its values lie panelWidth apart.
    float* column(std::int64_t index) const
    {
        return panels + ((index - (index % panelWidth)) * depth) + (index % panelWidth);
    }

    /// From values whose steps along the depth and along the columns are given.
    void fill(const float* values, std::int64_t depthStep, std::int64_t columnStep) const;
    void multiply(const Cores& cores, Rows input, Rows output, Finish finish = {}) const;
    /// Cuts such a product into the kernels' parts. `run` also gets each one's first row and column.
    void forEachPanel(const Cores& cores, Rows input, Rows output, Finish finish,
                      const std::function<void(const PanelProduct&, std::int64_t, std::int64_t)>& run) const;
};

/// A linear layer. `weight` is columns x depth.
PackedMatrix packedLayer(const float* weight, const float* bias, std::int64_t depth, std::int64_t columns,
                         const Kernels& kernels, Arena& arena);

} // namespace apn::cpu

#pragma once

#include "core/network/cpu/packed_matrix.h"

#include <span>

namespace apn::cpu {

/// A linear layer that is computed with integers. Each column of its weights and each row of its input has a
/// step of its own, so no input is ever out of range.
class IntegerMatrix
{
public:
    /// `weight` is columns x depth. Bytes are more exact for inputs that resemble the samples, if there are
    /// any.
    IntegerMatrix(const float* weight, const float* bias, std::int64_t depth, std::int64_t columns,
                  std::span<const Rows> samples, const Kernels& kernels, const IntegerProducts& products,
                  Arena& arena);

    void multiply(const Cores& cores, Rows input, Rows output, Finish finish = {}) const;

private:
    /// The weights, rounded in one way.
    struct Rounding
    {
        float dither = 0;
        PackedMatrix words;
        float* steps = nullptr;
        float* sums = nullptr;
    };

    /// Moves the input's mean into the bias, and scales each channel so that it is as large in the input as
    /// in the weights. The rounding errors are then least.
    void balance(const float* weight, std::span<float> bias, std::span<const Rows> samples);
    /// `row` needs only its values, of which there are m_depth, and what bytes do to them.
    Quantised quantise(RowOfFloats row, float* words) const;

    const IntegerProducts* m_products;
    std::int64_t m_depth;
    // Of the input, for bytes.
    std::vector<float> m_scales;
    std::vector<float> m_shifts;
    /// The rows take turns with them. The error of one rounding would be much the same in all the tokens of a
    /// subject, and survive their pooling. Two that lie half a step apart halve that.
    std::vector<Rounding> m_roundings;
};

/// One head of attention, on one thread. `queries` starts at its columns, and its keys and values are `width`
/// further each.
void attendInShorts(const IntegerKernels& kernels, std::int64_t panelWidth, Rows queries, std::int64_t width,
                    Rows output);

} // namespace apn::cpu

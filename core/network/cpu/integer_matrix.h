#pragma once

#include "core/network/cpu/packed_matrix.h"

namespace apn::cpu {

/// A linear layer that is computed with integers. Each column of its weights and each row of its input has a
/// step of its own, so it needs no images to set them by.
class IntegerMatrix
{
public:
    /// `weight` is columns x depth.
    IntegerMatrix(const float* weight, const float* bias, std::int64_t depth, std::int64_t columns,
                  const Kernels& kernels, const IntegerProducts& products, Arena& arena);

    void multiply(const Cores& cores, Rows input, Rows output, Finish finish = {}) const;

private:
    /// Gives the step.
    float quantise(const float* row, float* words) const;

    const IntegerProducts* m_products;
    std::int64_t m_depth;
    PackedMatrix m_words;
    float* m_steps;
    float* m_sums;
};

/// One head of attention, on one thread. `queries` starts at its columns, and its keys and values are `width`
/// further each.
void attendInShorts(const IntegerKernels& kernels, std::int64_t panelWidth, Rows queries, std::int64_t width,
                    Rows output);

} // namespace apn::cpu

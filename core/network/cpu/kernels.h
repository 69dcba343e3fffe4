#pragma once

#include "core/network/graph/activation.h"

#include <cstdint>

// The inner loops of the CPU path. kernel_bodies.h has them once, and is compiled for each instruction set.
// Strides count floats.

namespace apn::cpu {

/// output = activation(input · panel + bias + residual), for one panel of a packed matrix.
struct PanelProduct
{
    const float* input = nullptr; ///< rows x depth
    std::int64_t inputStride = 0;
    std::int64_t rows = 0;
    std::int64_t depth = 0;
    const float* panel = nullptr; ///< depth x panelWidth. What follows it in memory is fetched meanwhile
    const float* bias = nullptr;  ///< panelWidth values, or null
    std::int64_t columns = 0;     ///< those of the panel that are written
    float* output = nullptr;
    std::int64_t outputStride = 0;
    bool addToOutput = false; ///< the output holds the residual
    Activation activation = Activation::None;
    // For a product of integers, whose depth and strides count words.
    const float* rowSteps = nullptr;    ///< what 1 stands for in each row
    const float* rowShifts = nullptr;   ///< for bytes: added to each row's results, in the columns' steps
    const float* columnSteps = nullptr; ///< and in each of the panel's columns
    const float* columnSums = nullptr;  ///< of a panel of bytes, as words
};

/// One tile of Winograd's F(side x side, 3 x 3), where side is 2 or 4. It has (side + 2)² transformed points.
struct WinogradTile
{
    std::int64_t side = 0;
    std::int64_t channels = 0; ///< a multiple of widestVector
    float* points = nullptr;   ///< each point's channels
    std::int64_t pointStride = 0;
};

inline constexpr std::int64_t widestVector = 16;

/// A row of either side of a product, on its way to become words.
struct RowOfFloats
{
    const float* values = nullptr;
    std::int64_t count = 0;
    // For bytes, which stand for a rotation of values · scales + shifts.
    const float* scales = nullptr;
    const float* shifts = nullptr;
    float* spare = nullptr; ///< room for `count` values
    float dither = 0;       ///< added to each byte before it is rounded
};

struct Quantised
{
    float step = 0; ///< what 1 stands for
    float sum = 0;  ///< of what the bytes stand for
};

/// Products of integers, of which a word holds several. A word is kept in a float's memory.
struct IntegerProducts
{
    /// A row's length is padded with zeros to a multiple of this.
    static constexpr std::int64_t block = 64;

    std::int64_t perWord = 0;
    Quantised (*quantise)(const RowOfFloats& row, float* words) = nullptr;
    /// Turns a quantised row into a column of a panel, whose words lie panelWidth apart.
    void (*toColumn)(const float* words, std::int64_t depth, float* column, float* columnSum) = nullptr;
    void (*multiply)(const PanelProduct& product) = nullptr;

    bool areBytes() const { return perWord == 4; }
};

using LayerNorm = void (*)(const float* input, std::int64_t count, const float* weight, const float* bias,
                           float epsilon, float* output);

/// All of them may be off by 1e-4.
struct IntegerKernels
{
    IntegerProducts linear; ///< bytes where the processor multiplies them in one instruction, or else shorts
    IntegerProducts shorts; ///< for attention, where bytes would double the error
    /// A row's softmax as shorts, and their step. Values from `count` to `padded` are overwritten, and
    /// come out as 0. `padded` is a multiple of 2 · widestVector.
    float (*softmax)(float* values, std::int64_t count, std::int64_t padded, float* words) = nullptr;
    /// Makes the panel that such rows are multiplied with, `padded` values deep, of panelWidth columns of
    /// `count` rows.
    void (*toPanel)(const float* values, std::int64_t stride, std::int64_t count, std::int64_t padded,
                    float* panel, float* columnSteps) = nullptr;
    LayerNorm layerNorm = nullptr;
};

struct Kernels
{
    std::int64_t panelWidth = 0;
    void (*multiply)(const PanelProduct& product) = nullptr;
    /// From (side + 2)² pixels in reading order.
    void (*toWinograd)(const float* const* pixels, const WinogradTile& tile) = nullptr;
    /// To side² pixels, of which the null ones are left out. It adds the bias, and rectifies.
    void (*fromWinograd)(const WinogradTile& tile, const float* bias, bool addToOutput,
                         float* const* pixels) = nullptr;
    /// `count` is a multiple of widestVector in these two.
    LayerNorm layerNorm = nullptr;
    void (*softmax)(float* values, std::int64_t count) = nullptr;
    /// Each of `output` becomes at least its `input`.
    void (*raise)(const float* input, std::int64_t count, float* output) = nullptr;
};

/// Call them only on a processor that has the instructions.
const Kernels& avx2Kernels();
const Kernels& avx512Kernels();
/// The first two go with avx2Kernels(), and the last with avx512Kernels().
const IntegerKernels& avx2IntegerKernels();
const IntegerKernels& avxVnniKernels();
const IntegerKernels& avx512VnniKernels();

} // namespace apn::cpu

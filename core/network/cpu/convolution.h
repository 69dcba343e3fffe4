#pragma once

#include "core/network/cpu/integer_matrix.h"

#include <optional>

namespace apn::cpu {

/// A square convolution of a square, channels-last image.
struct ConvolutionShape
{
    std::int64_t inputSide = 0;
    std::int64_t inputs = 0; ///< channels
    std::int64_t outputs = 0;
    std::int64_t kernelSide = 1;
    std::int64_t stride = 1;
    std::int64_t padding = 0;

    std::int64_t depth() const { return kernelSide * kernelSide * inputs; }
    std::int64_t outputSide() const { return ((inputSide + (2 * padding) - kernelSide) / stride) + 1; }
};

/// It takes Winograd's way for a rectified 3x3 kernel on a grid that is large enough to repay its larger
/// weights, and is otherwise one product with the input's patches.
class Convolution
{
public:
    /// `weight` is outputs x kernelSide x kernelSide x inputs. With `integers`, it uses them where they are
    /// faster, and takes `samples` as IntegerMatrix does.
    Convolution(const ConvolutionShape& shape, const float* weight, const float* bias, Finish finish,
                const Kernels& kernels, Arena& arena, const IntegerProducts* integers = nullptr,
                std::span<const Rows> samples = {});

    const ConvolutionShape& shape() const { return m_shape; }
    void apply(const Cores& cores, float* input, float* output) const;

private:
    void packWinograd(const float* weight, const Kernels& kernels, Arena& arena);
    void applyWinograd(const Cores& cores, const float* input, float* output) const;
    void applyToPatches(const Cores& cores, const float* input, float* output) const;
    void multiply(const Cores& cores, Rows input, Rows output) const;
    void copyPatch(const float* input, std::int64_t pixel, float* patch) const;

    ConvolutionShape m_shape;
    Finish m_finish;
    std::int64_t m_tileSide = 0;             ///< of Winograd's tiles, or 0
    std::vector<PackedMatrix> m_matrices;    ///< one, or one for each of a tile's points
    std::optional<IntegerMatrix> m_integers; ///< in their place
    std::vector<float> m_bias;
    std::vector<float> m_blank; ///< a pixel of the padding
};

} // namespace apn::cpu

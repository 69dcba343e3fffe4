#pragma once

#include "core/network/cpu/kernels.h"

#include <array>
#include <cstring>
#include <numbers>

// For the files that are compiled with another instruction set. Everything here depends on their Set, so the
// linker cannot mistake one file's code for the other's.

namespace apn::cpu {

/// A Set has the vector types Floats and Integers, and `vectorsPerPanel`.
template <typename Set>
class KernelBodies
{
public:
    static const Kernels& table()
    {
        static constexpr Kernels kernels{.panelWidth = panelWidth,
                                         .multiply = multiply<OfFloats>,
                                         .toWinograd = toWinograd,
                                         .fromWinograd = fromWinograd,
                                         .layerNorm = layerNorm<sumOf>,
                                         .softmax = softmax,
                                         .raise = raise};
        return kernels;
    }

protected:
    using Floats = Set::Floats;
    using Integers = Set::Integers;
    template <std::size_t Count>
    using Vectors = std::array<Floats, Count>;

    static constexpr std::int64_t lanes = sizeof(Floats) / sizeof(float);
    static constexpr std::int64_t panelVectors = Set::vectorsPerPanel;
    static constexpr std::int64_t panelWidth = lanes * panelVectors;
    /// With a row of the panel and one input, their sums fill the registers.
    static constexpr std::int64_t tileRows = 6;

    static Floats load(const float* from)
    {
        Floats values;
        std::memcpy(&values, from, sizeof(values));
        return values;
    }

    static void store(float* to, Floats values) { std::memcpy(to, &values, sizeof(values)); }
    static Floats larger(Floats first, Floats second) { return first < second ? second : first; }

    static float sumOf(Floats values)
    {
        float sum = 0;
        for (std::int64_t lane = 0; lane < lanes; ++lane) {
            sum += values[lane];
        }
        return sum;
    }

    /// For values up to 0, within 2e-7. It stops at e^-60, since denormal numbers are slow.
    static Floats exponential(Floats values)
    {
        constexpr float rounder =
            12582912; // 1.5 · 2^23: adding it leaves the nearest whole number in the low bits
        const Floats bounded = larger(values, Floats{} - 60);
        const Floats shifted = (bounded * std::numbers::log2e_v<float>)+rounder;
        const Floats twos = shifted - rounder;
        // NOLINTNEXTLINE(modernize-use-std-numbers): ln 2 in two parts, so that the first product is exact
        const Floats rest = bounded - (twos * 0.693359375F) + (twos * 2.12194440e-4F);
        Floats series = (rest * (1.0F / 720)) + (1.0F / 120);
        for (const float coefficient : {1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
            series = (series * rest) + coefficient;
        }
        return series * __builtin_bit_cast(Floats, (__builtin_bit_cast(Integers, shifted) + 127) << 23);
    }

    /// With Abramowitz and Stegun's formula 7.1.26 for the error function, which is within 1.5e-7.
    static Floats gelu(Floats values)
    {
        const Floats size = larger(values, -values);
        const Floats inverse = 1 / (1 + (size * (0.3275911F * 0.70710678F)));
        Floats series = inverse * 1.061405429F;
        for (const float coefficient : {-1.453152027F, 1.421413741F, -0.284496736F, 0.254829592F}) {
            series = (series + coefficient) * inverse;
        }
        return larger(values, Floats{}) - (0.5F * size * series * exponential(-0.5F * values * values));
    }

    /// How a tile adds up. IntegerBodies has others.
    struct OfFloats
    {
        static Floats start(const PanelProduct& product, std::int64_t column)
        {
            return product.bias != nullptr ? load(product.bias + column) : Floats{};
        }
        static Floats add(Floats sum, const float* input, Floats weights) { return sum + (*input * weights); }
        static Floats end(const PanelProduct& /*product*/, std::int64_t /*row*/, std::int64_t /*column*/,
                          Floats sum)
        {
            return sum;
        }
        static Floats gelu(Floats values) { return KernelBodies::gelu(values); }
    };

    template <typename Sum, std::int64_t Rows, std::int64_t Width>
    static void multiplyTile(const PanelProduct& product, std::int64_t firstRow, const float* ahead,
                             std::int64_t aheadStep)
    {
        const float* input = product.input + (firstRow * product.inputStride);
        float* output = product.output + (firstRow * product.outputStride);
        Vectors<Rows * Width> sums;
#pragma GCC unroll 24
        for (std::int64_t index = 0; index < Rows * Width; ++index) {
            const std::int64_t column = (index % Width) * lanes;
            sums[index] = Sum::start(product, column);
            __builtin_prefetch(output + ((index / Width) * product.outputStride) + column, 1);
        }
        const float* panel = product.panel;
        const std::int64_t stride = product.inputStride;
        for (const float* end = input + product.depth; input != end;
             ++input, panel += panelWidth, ahead += aheadStep) {
            __builtin_prefetch(ahead, 0, 2);
#pragma GCC unroll 24
            for (std::int64_t index = 0; index < Rows * Width; ++index) {
                sums[index] = Sum::add(sums[index], input + ((index / Width) * stride),
                                       load(panel + ((index % Width) * lanes)));
            }
        }
#pragma GCC unroll 24
        for (std::int64_t index = 0; index < Rows * Width; ++index) {
            sums[index] = Sum::end(product, firstRow + (index / Width), (index % Width) * lanes, sums[index]);
        }
        if (product.columns == Width * lanes && product.activation != Activation::Gelu) {
            const bool rectify = product.activation == Activation::Relu;
            const bool add = product.addToOutput;
            const std::int64_t outputStride = product.outputStride;
#pragma GCC unroll 24
            for (std::int64_t index = 0; index < Rows * Width; ++index) {
                float* to = output + ((index / Width) * outputStride) + ((index % Width) * lanes);
                const Floats sum = add ? sums[index] + load(to) : sums[index];
                store(to, rectify ? larger(sum, Floats{}) : sum);
            }
            return;
        }
        // A copy, so that the sums themselves never need an address and stay in registers.
        Vectors<Rows * Width> spilled;
#pragma GCC unroll 24
        for (std::int64_t index = 0; index < Rows * Width; ++index) {
            spilled[index] = sums[index];
        }
        if (product.columns == Width * lanes && !product.addToOutput) {
            for (std::int64_t row = 0; row < Rows; ++row, output += product.outputStride) {
#pragma GCC unroll 4
                for (std::int64_t vector = 0; vector < Width; ++vector) {
                    store(output + (vector * lanes), Sum::gelu(spilled[(row * Width) + vector]));
                }
            }
            return;
        }
        finishTile(product, spilled.data(), Rows, Width, output);
    }

    static void finishTile(const PanelProduct& product, const Floats* sums, std::int64_t rows,
                           std::int64_t width, float* output)
    {
        for (std::int64_t row = 0; row < rows; ++row) {
            for (std::int64_t column = 0; column < product.columns; column += lanes) {
                float* to = output + (row * product.outputStride) + column;
                const std::int64_t left = product.columns - column;
                const std::size_t bytes = sizeof(float) * (left < lanes ? left : lanes);
                Floats sum = sums[(row * width) + (column / lanes)];
                if (product.addToOutput) {
                    Floats residual{};
                    std::memcpy(&residual, to, bytes);
                    sum += residual;
                }
                if (product.activation != Activation::None) {
                    sum = product.activation == Activation::Gelu ? gelu(sum) : larger(sum, Floats{});
                }
                if (left >= lanes) {
                    store(to, sum);
                } else {
                    const Floats part = sum;
                    std::memcpy(to, &part, bytes);
                }
            }
        }
    }

    /// Weights come from main memory once an image, so the tiles share the fetching of the next panel.
    /// Only the panel's first Width vectors are computed.
    template <typename Sum, std::int64_t Width = panelVectors>
    static void multiply(const PanelProduct& product)
    {
        constexpr std::array<decltype(&multiplyTile<Sum, 1, Width>), tileRows> tileOf{
            &multiplyTile<Sum, 1, Width>, &multiplyTile<Sum, 2, Width>, &multiplyTile<Sum, 3, Width>,
            &multiplyTile<Sum, 4, Width>, &multiplyTile<Sum, 5, Width>, &multiplyTile<Sum, 6, Width>};
        const std::int64_t tiles = (product.rows + tileRows - 1) / tileRows;
        const std::int64_t aheadStep = (panelWidth + tiles - 1) / tiles;
        const float* ahead = product.panel + (product.depth * panelWidth);
        for (std::int64_t tile = 0, row = 0; tile < tiles; ++tile) {
            const std::int64_t rows = (product.rows - row) / (tiles - tile);
            const bool fetches = tile * aheadStep < panelWidth;
            tileOf[rows - 1](product, row, fetches ? ahead + (tile * aheadStep * product.depth) : ahead,
                             fetches ? aheadStep : 0);
            row += rows;
        }
    }

    // Bᵀ and Aᵀ of Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks", on one row or column.
    static Vectors<4> spread(const Vectors<4>& d)
    {
        return {d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]};
    }
    static Vectors<2> gathered(const Vectors<4>& m) { return {m[0] + m[1] + m[2], m[1] - m[2] - m[3]}; }

    static Vectors<6> spread(const Vectors<6>& d)
    {
        const Floats even = d[4] - (4 * d[2]);
        const Floats odd = d[3] - (4 * d[1]);
        const Floats nearEven = d[4] - d[2];
        const Floats nearOdd = 2 * (d[3] - d[1]);
        return {
            (4 * d[0]) - (5 * d[2]) + d[4], even + odd, even - odd, nearEven + nearOdd, nearEven - nearOdd,
            (4 * d[1]) - (5 * d[3]) + d[5]};
    }

    static Vectors<4> gathered(const Vectors<6>& m)
    {
        const Floats innerSum = m[1] + m[2];
        const Floats innerGap = m[1] - m[2];
        const Floats outerSum = m[3] + m[4];
        const Floats outerGap = m[3] - m[4];
        return {m[0] + innerSum + outerSum, innerGap + (2 * outerGap), innerSum + (4 * outerSum),
                innerGap + (8 * outerGap) + m[5]};
    }

    /// Applies `transform` to the rows of a square of From x From, and then to its columns.
    template <std::size_t From, std::size_t To>
    static void transformSquare(const auto& read, const auto& transform, const auto& write)
    {
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): all of it is written below
        std::array<Vectors<From>, To> columns;
#pragma GCC unroll 6
        for (std::size_t row = 0; row < From; ++row) {
            Vectors<From> values;
            for (std::size_t column = 0; column < From; ++column) {
                values[column] = read((row * From) + column);
            }
            const Vectors<To> results = transform(values);
            for (std::size_t column = 0; column < To; ++column) {
                columns[column][row] = results[column];
            }
        }
#pragma GCC unroll 6
        for (std::size_t column = 0; column < To; ++column) {
            const Vectors<To> results = transform(columns[column]);
            for (std::size_t row = 0; row < To; ++row) {
                write((row * To) + column, results[row]);
            }
        }
    }

    template <std::size_t Points>
    [[gnu::flatten]] static void spreadTile(const float* const* pixels, WinogradTile tile)
    {
        for (std::int64_t channel = 0; channel < tile.channels; channel += lanes) {
            transformSquare<Points, Points>([&](std::size_t pixel) { return load(pixels[pixel] + channel); },
                                            [](const Vectors<Points>& values) { return spread(values); },
                                            [&](std::size_t point, Floats values) {
                                                store(tile.points + (point * tile.pointStride) + channel,
                                                      values);
                                            });
        }
    }

    template <std::size_t Points>
    [[gnu::flatten]] static void gatherTile(WinogradTile tile, const float* bias, bool addToOutput,
                                            float* const* pixels)
    {
        for (std::int64_t channel = 0; channel < tile.channels; channel += lanes) {
            transformSquare<Points, Points - 2>(
                [&](std::size_t point) { return load(tile.points + (point * tile.pointStride) + channel); },
                [](const Vectors<Points>& values) { return gathered(values); },
                [&](std::size_t pixel, Floats values) {
                    if (pixels[pixel] != nullptr) {
                        float* to = pixels[pixel] + channel;
                        store(to, larger(values + load(bias + channel) + (addToOutput ? load(to) : Floats{}),
                                         Floats{}));
                    }
                });
        }
    }

    static void toWinograd(const float* const* pixels, const WinogradTile& tile)
    {
        (tile.side == 2 ? spreadTile<4> : spreadTile<6>)(pixels, tile);
    }

    static void fromWinograd(const WinogradTile& tile, const float* bias, bool addToOutput,
                             float* const* pixels)
    {
        (tile.side == 2 ? gatherTile<4> : gatherTile<6>)(tile, bias, addToOutput, pixels);
    }

    template <float (*Total)(Floats)>
    static void layerNorm(const float* input, std::int64_t count, const float* weight, const float* bias,
                          float epsilon, float* output)
    {
        Floats sums{};
        for (std::int64_t index = 0; index < count; index += lanes) {
            sums += load(input + index);
        }
        const float mean = Total(sums) / static_cast<float>(count);
        Floats squares{};
        for (std::int64_t index = 0; index < count; index += lanes) {
            squares += (load(input + index) - mean) * (load(input + index) - mean);
        }
        const float scale = 1 / __builtin_sqrtf((Total(squares) / static_cast<float>(count)) + epsilon);
        for (std::int64_t index = 0; index < count; index += lanes) {
            store(output + index,
                  ((load(input + index) - mean) * scale * load(weight + index)) + load(bias + index));
        }
    }

    static void softmax(float* values, std::int64_t count)
    {
        Floats highest = load(values);
        for (std::int64_t index = 0; index < count; index += lanes) {
            highest = larger(highest, load(values + index));
        }
        float top = highest[0];
        for (std::int64_t lane = 0; lane < lanes; ++lane) {
            top = top < highest[lane] ? highest[lane] : top;
        }
        Floats sums{};
        for (std::int64_t index = 0; index < count; index += lanes) {
            const Floats powers = exponential(load(values + index) - top);
            store(values + index, powers);
            sums += powers;
        }
        const float scale = 1 / sumOf(sums);
        for (std::int64_t index = 0; index < count; index += lanes) {
            store(values + index, load(values + index) * scale);
        }
    }

    static void raise(const float* input, std::int64_t count, float* output)
    {
        for (std::int64_t index = 0; index < count; ++index) {
            output[index] = input[index] < output[index] ? output[index] : input[index];
        }
    }
};

} // namespace apn::cpu

#pragma once

#include "core/network/cpu/kernel_bodies.h"

#include <type_traits>
#include <utility>

namespace apn::cpu {

/// Its Set also has addShorts(), and addBytes() if it `hasBytes`. They add the products of two words'
/// integers to a third word. Their instructions are written out, so that the compiler cannot use them
/// anywhere else.
///
/// A word's integers come from one lane of consecutive vectors. Both sides of a product have that order.
template <typename Set>
class IntegerBodies : KernelBodies<Set>
{
public:
    static const IntegerKernels& integerTable()
    {
        static constexpr IntegerKernels kernels{
            .linear = productsOf<std::conditional_t<Set::hasBytes, OfBytes, OfShorts>>(),
            .shorts = productsOf<OfShorts>(),
            .softmax = softmaxInShorts,
            .toPanel = toPanel,
            .layerNorm = Base::template layerNorm<total>};
        return kernels;
    }

private:
    using Base = KernelBodies<Set>;
    using Floats = Set::Floats;
    using Integers = Set::Integers;
    using Signed = decltype(Floats{} < Floats{});
    using Base::lanes;
    using Base::load;
    using Base::panelWidth;
    using Base::store;

    static constexpr std::int64_t block = IntegerProducts::block;
    /// Of a row or a column of shorts. No sum of products can then exceed 32 bits, however deep it is.
    static constexpr float shortsLength = 32000;
    /// The same for attention's weights and values. The weights have more, since their length is only a
    /// bound.
    static constexpr float weightsLength = 260000;
    static constexpr float valuesLength = 8000;
    static constexpr float rounder = 12582912; ///< 1.5 · 2^23
    static constexpr float least = 1e-30F;

    static Floats asWords(auto integers) { return __builtin_bit_cast(Floats, integers); }
    static Floats sizeOf(Floats values) { return asWords(__builtin_bit_cast(Integers, values) & 0x7FFFFFFF); }

    // The compiler would often compare and blend.
    static Floats larger(Floats first, Floats second)
    {
        asm("vmaxps %2, %1, %0" : "=v"(first) : "v"(first), "v"(second));
        return first;
    }

    static Floats smaller(Floats first, Floats second)
    {
        asm("vminps %2, %1, %0" : "=v"(first) : "v"(first), "v"(second));
        return first;
    }

    /// first · second + sum. The compiler would round it in one way or another, by the size of the tile.
    static Floats fused(Floats first, Floats second, Floats sum)
    {
        asm("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(first), "v"(second));
        return sum;
    }

    /// Each lane trades places with the one that is Distance away.
    template <std::size_t Distance>
    static Floats swapped(Floats values)
    {
        return [&]<std::size_t... Lane>(std::index_sequence<Lane...>) {
            return __builtin_shufflevector(values, values, (Lane ^ Distance)...);
        }(std::make_index_sequence<lanes>());
    }

    template <std::size_t Distance = lanes / 2>
    static float folded(Floats values, const auto& join)
    {
        if constexpr (Distance == 0) {
            return values[0];
        } else {
            return folded<Distance / 2>(join(values, swapped<Distance>(values)), join);
        }
    }

    static float total(Floats values)
    {
        return folded(values, [](Floats first, Floats second) { return first + second; });
    }

    /// −1 in the lanes whose bit is set, and otherwise 1.
    static Floats signsOf(std::uint64_t bits)
    {
        return [&]<std::size_t... Lane>(std::index_sequence<Lane...>) {
            return Floats{(((bits >> Lane) & 1U) != 0 ? -1.0F : 1.0F)...};
        }(std::make_index_sequence<lanes>());
    }

    /// Hadamard's transform of one vector.
    template <std::size_t Distance = lanes / 2>
    static Floats mixed(Floats values)
    {
        if constexpr (Distance == 0) {
            return values;
        } else {
            constexpr std::uint64_t upper = (0xFFFFU / ((1U << Distance) + 1)) << Distance;
            return mixed<Distance / 2>((values * signsOf(upper)) + swapped<Distance>(values));
        }
    }

    /// Turns each block by one rotation, times 8, and gives the largest size. That changes no product of two
    /// rows, but spreads out a transformer's few huge values, which would leave the others only a few levels.
    [[gnu::flatten]] static float rotate(RowOfFloats row)
    {
        constexpr std::int64_t vectors = block / lanes;
        Floats largest{};
        for (std::int64_t first = 0; first < row.count; first += block) {
            std::array<Floats, vectors> parts{};
#pragma GCC unroll 8
            for (std::int64_t index = 0; index < vectors; ++index) {
                const std::int64_t at = first + (index * lanes);
                parts[index] = mixed((load(row.values + at) * load(row.scales + at)) + load(row.shifts + at));
            }
#pragma GCC unroll 3
            for (std::int64_t distance = 1; distance < vectors; distance *= 2) {
                const std::array<Floats, vectors> before = parts;
#pragma GCC unroll 8
                for (std::int64_t index = 0; index < vectors; ++index) {
                    parts[index] =
                        before[index ^ distance] + ((index & distance) != 0 ? -before[index] : before[index]);
                }
            }
            Floats sizes{};
#pragma GCC unroll 8
            for (std::int64_t index = 0; index < vectors; ++index) {
                store(row.spare + first + (index * lanes), parts[index]);
                sizes = larger(sizes, sizeOf(parts[index]));
            }
            largest = larger(largest, sizes);
        }
        return folded(largest, larger);
    }

    /// The low bits hold the nearest whole numbers, plus `offset`.
    static Integers rounded(Floats values, float offset = 0)
    {
        return __builtin_bit_cast(Integers, values + (rounder + offset));
    }

    static Floats pairOf(Floats low, Floats high)
    {
        return asWords((rounded(low) & 0xFFFF) | (rounded(high) << 16));
    }

    /// Within 8e-5 of its size, for exponents of up to 100 either way.
    static Floats powerOfTwo(Floats exponents)
    {
        const Integers whole = rounded(exponents);
        const Floats rest = exponents - (asWords(whole) - rounder);
        Floats series = (rest * 0.055166528F) + 0.24261245F;
        // NOLINTNEXTLINE(modernize-use-std-numbers): fitted
        for (const float coefficient : {0.69326186F, 0.9999282F}) {
            series = (series * rest) + coefficient;
        }
        return asWords(__builtin_bit_cast(Integers, series) + (whole << 23));
    }

    struct OfIntegers
    {
        static Floats everywhere(const float* word)
        {
            std::uint32_t bits = 0;
            std::memcpy(&bits, word, sizeof(bits));
            return asWords(Integers{} + bits);
        }

        static Floats asFloats(Floats sums)
        {
            return __builtin_convertvector(__builtin_bit_cast(Signed, sums), Floats);
        }

        static Floats scaled(const PanelProduct& product, std::int64_t column, Floats sums)
        {
            return fused(sums, load(product.columnSteps + column), Base::OfFloats::start(product, column));
        }

        /// Within 3e-5. The polynomial is fitted to the fourth root of the normal distribution's tail.
        static Floats gelu(Floats values)
        {
            constexpr float most = 4.469155F;
            const Floats size = smaller(sizeOf(values), Floats{} + most);
            Floats root = (size * -0.000491163F) + 0.0028365846F;
            for (const float coefficient : {0.008516437F, -0.05464751F, -0.16574118F, 0.84062576F}) {
                root = (root * size) + coefficient;
            }
            return larger(values, Floats{}) - (size * ((root * root) * (root * root)));
        }
    };

    struct OfShorts : OfIntegers
    {
        static constexpr std::int64_t perWord = 2;

        static Quantised quantise(const RowOfFloats& row, float* words)
        {
            const float* values = row.values;
            const std::int64_t count = row.count;
            Floats even{};
            Floats odd{};
            for (std::int64_t index = 0; index < count; index += 2 * lanes) {
                even += load(values + index) * load(values + index);
                odd += load(values + index + lanes) * load(values + index + lanes);
            }
            const float step = (__builtin_sqrtf(total(even + odd)) * (1 / shortsLength)) + least;
            const float scale = 1 / step;
            for (std::int64_t index = 0; index < count; index += 2 * lanes) {
                store(words + (index / 2),
                      pairOf(load(values + index) * scale, load(values + index + lanes) * scale));
            }
            return {.step = step};
        }

        static void toColumn(const float* words, std::int64_t depth, float* column, float* /*columnSum*/)
        {
            for (std::int64_t index = 0; index < depth; ++index) {
                std::memcpy(column + (index * panelWidth), words + index, sizeof(float));
            }
        }

        static Floats start(const PanelProduct& /*product*/, std::int64_t /*column*/) { return Floats{}; }
        static Floats add(Floats sums, const float* input, Floats weights)
        {
            return Set::addShorts(sums, OfIntegers::everywhere(input), weights);
        }
        static Floats end(const PanelProduct& product, std::int64_t row, std::int64_t column, Floats sums)
        {
            return OfIntegers::scaled(product, column, OfIntegers::asFloats(sums) * product.rowSteps[row]);
        }

        /// The class token leaves attention a panel with a single column.
        static void multiply(const PanelProduct& product)
        {
            if (product.columns == lanes) {
                Base::template multiply<OfShorts, 1>(product);
                return;
            }
            Base::template multiply<OfShorts>(product);
        }
    };

    /// The instruction takes one side without a sign, so a row's bytes are 128 too high.
    struct OfBytes : OfIntegers
    {
        static constexpr std::int64_t perWord = 4;

        static Quantised quantise(const RowOfFloats& row, float* words)
        {
            const auto [values, count, scales, shifts, spare, dither] = row;
            const float step = (rotate(row) * (1.0F / 127)) + least;
            const float scale = 1 / step;
            for (std::int64_t index = 0; index < count; index += perWord * lanes) {
                Integers word{};
                for (std::int64_t byte = 0; byte < perWord; ++byte) {
                    word |= (rounded((load(spare + index + (byte * lanes)) * scale) + dither, 128) & 0xFF)
                            << (8 * byte);
                }
                store(words + (index / perWord), asWords(word));
            }
            // In the sum of a turned block, all but its first value cancel.
            float firsts = 0;
            for (std::int64_t index = 0; index < count; index += block) {
                firsts += (values[index] * scales[index]) + shifts[index];
            }
            return {.step = step / 8, .sum = firsts * 8};
        }

        static void toColumn(const float* words, std::int64_t depth, float* column, float* columnSum)
        {
            std::int32_t sum = 0;
            for (std::int64_t index = 0; index < depth; ++index) {
                std::uint32_t word = 0;
                std::memcpy(&word, words + index, sizeof(word));
                for (std::int64_t byte = 0; byte < perWord; ++byte) {
                    sum += static_cast<std::int32_t>((word >> (8 * byte)) & 0xFFU) - 128;
                }
                word ^= 0x80808080U;
                std::memcpy(column + (index * panelWidth), &word, sizeof(word));
            }
            std::memcpy(columnSum, &sum, sizeof(sum));
        }

        static Floats start(const PanelProduct& product, std::int64_t column)
        {
            return asWords(-(__builtin_bit_cast(Integers, load(product.columnSums + column)) * 128));
        }
        static Floats add(Floats sums, const float* input, Floats weights)
        {
            return Set::addBytes(sums, OfIntegers::everywhere(input), weights);
        }
        static Floats end(const PanelProduct& product, std::int64_t row, std::int64_t column, Floats sums)
        {
            return OfIntegers::scaled(product, column,
                                      (OfIntegers::asFloats(sums) * product.rowSteps[row]) +
                                          product.rowShifts[row]);
        }

        static void multiply(const PanelProduct& product) { Base::template multiply<OfBytes>(product); }
    };

    template <typename Sum>
    static constexpr IntegerProducts productsOf()
    {
        return {.perWord = Sum::perWord,
                .quantise = Sum::quantise,
                .toColumn = Sum::toColumn,
                .multiply = Sum::multiply};
    }

    static float softmaxInShorts(float* values, std::int64_t count, std::int64_t padded, float* words)
    {
        const Floats places = [&]<std::size_t... Lane>(std::index_sequence<Lane...>) {
            return Floats{Lane...};
        }(std::make_index_sequence<lanes>());
        for (std::int64_t index = count / lanes * lanes; index < padded; index += lanes) {
            store(values + index, places < static_cast<float>(count - index) ? load(values + index)
                                                                             : Floats{} - __builtin_inff());
        }
        Floats highest = load(values);
        for (std::int64_t index = 0; index < padded; index += 2 * lanes) {
            highest = larger(highest, larger(load(values + index), load(values + index + lanes)));
        }
        // At this size of the largest weight, no row of them can be too long.
        const float most = weightsLength / __builtin_sqrtf(static_cast<float>(count + 64));
        const float top = folded(highest, larger);
        const auto weightsAt = [&](std::int64_t index) {
            return powerOfTwo(
                larger((load(values + index) - top) * std::numbers::log2e_v<float>, Floats{} - 40));
        };
        Floats sums{};
        for (std::int64_t index = 0; index < padded; index += 2 * lanes) {
            const Floats low = weightsAt(index);
            const Floats high = weightsAt(index + lanes);
            store(words + (index / 2), pairOf(low * most, high * most));
            sums += low + high;
        }
        return 1 / (total(sums) * most);
    }

    static void toPanel(const float* values, std::int64_t stride, std::int64_t count, std::int64_t padded,
                        float* panel, float* columnSteps)
    {
        for (std::int64_t column = 0; column < panelWidth; column += lanes) {
            const auto rowAt = [&](std::int64_t row) {
                return row < count ? load(values + (row * stride) + column) : Floats{};
            };
            Floats steps{};
            for (std::int64_t row = 0; row < count; ++row) {
                steps += rowAt(row) * rowAt(row);
            }
            for (std::int64_t lane = 0; lane < lanes; ++lane) {
                steps[lane] = (__builtin_sqrtf(steps[lane]) / valuesLength) + least;
            }
            store(columnSteps + column, steps);
            const Floats scales = 1 / steps;
            for (std::int64_t word = 0; word < padded / 2; ++word) {
                const std::int64_t row = (2 * word) - (word % lanes);
                store(panel + (word * panelWidth) + column,
                      pairOf(rowAt(row) * scales, rowAt(row + lanes) * scales));
            }
        }
    }
};

} // namespace apn::cpu

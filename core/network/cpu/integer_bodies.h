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
            .toPanel = toPanel};
        return kernels;
    }

private:
    using Base = KernelBodies<Set>;
    using Floats = Set::Floats;
    using Integers = Set::Integers;
    using Signed = decltype(Floats{} < Floats{});
    using Base::lanes;
    using Base::larger;
    using Base::load;
    using Base::panelWidth;
    using Base::store;

    static constexpr std::int64_t block = IntegerProducts::block;
    /// Of a row or a column of shorts. No sum of products can then exceed 32 bits, however deep it is.
    static constexpr float shortsLength = 32000;
    static constexpr float least = 1e-30F;

    static Floats asWords(auto integers) { return __builtin_bit_cast(Floats, integers); }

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
    [[gnu::flatten]] static float rotate(float* values, std::int64_t count)
    {
        constexpr std::int64_t vectors = block / lanes;
        constexpr std::uint64_t flips = 0x9E3779B97F4A7C15; // or a row's mean would gather in one value
        Floats largest{};
        for (const float* end = values + count; values != end; values += block) {
            std::array<Floats, vectors> parts{};
#pragma GCC unroll 8
            for (std::int64_t index = 0; index < vectors; ++index) {
                parts[index] = mixed(load(values + (index * lanes)) * signsOf(flips >> (index * lanes)));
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
                store(values + (index * lanes), parts[index]);
                sizes = larger(sizes, larger(parts[index], -parts[index]));
            }
            largest = larger(largest, sizes);
        }
        return folded(largest, larger);
    }

    /// The low bits hold the nearest whole numbers, plus `offset`.
    static Integers rounded(Floats values, float offset = 0)
    {
        return __builtin_bit_cast(Integers, values + (12582912 + offset));
    }

    static Floats pairOf(Floats low, Floats high)
    {
        return asWords((rounded(low) & 0xFFFF) | (rounded(high) << 16));
    }

    static float toShorts(const float* values, std::int64_t count, float squares, float* words)
    {
        const float step = (__builtin_sqrtf(squares) / shortsLength) + least;
        const float scale = 1 / step;
        for (std::int64_t index = 0; index < count; index += 2 * lanes) {
            store(words + (index / 2),
                  pairOf(load(values + index) * scale, load(values + index + lanes) * scale));
        }
        return step;
    }

    struct OfIntegers
    {
        static Floats everywhere(const float* word)
        {
            std::uint32_t bits = 0;
            std::memcpy(&bits, word, sizeof(bits));
            return asWords(Integers{} + bits);
        }

        static Floats end(const PanelProduct& product, std::int64_t row, std::int64_t column, Floats sums)
        {
            return (__builtin_convertvector(__builtin_bit_cast(Signed, sums), Floats) *
                    product.rowSteps[row] * load(product.columnSteps + column)) +
                   Base::OfFloats::start(product, column);
        }
    };

    struct OfShorts : OfIntegers
    {
        static constexpr std::int64_t perWord = 2;

        static float quantise(float* values, std::int64_t count, float* words)
        {
            Floats even{};
            Floats odd{};
            for (std::int64_t index = 0; index < count; index += 2 * lanes) {
                even += load(values + index) * load(values + index);
                odd += load(values + index + lanes) * load(values + index + lanes);
            }
            return toShorts(values, count, total(even + odd), words);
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
    };

    /// The instruction takes one side without a sign, so a row's bytes are 128 too high.
    struct OfBytes : OfIntegers
    {
        static constexpr std::int64_t perWord = 4;

        static float quantise(float* values, std::int64_t count, float* words)
        {
            const float step = (rotate(values, count) / 127) + least;
            const float scale = 1 / step;
            for (std::int64_t index = 0; index < count; index += perWord * lanes) {
                Integers word{};
                for (std::int64_t byte = 0; byte < perWord; ++byte) {
                    word |= (rounded(load(values + index + (byte * lanes)) * scale, 128) & 0xFF)
                            << (8 * byte);
                }
                store(words + (index / perWord), asWords(word));
            }
            return step / 8;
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
    };

    template <typename Sum>
    static constexpr IntegerProducts productsOf()
    {
        return {.perWord = Sum::perWord,
                .quantise = Sum::quantise,
                .toColumn = Sum::toColumn,
                .multiply = Base::template multiply<Sum>};
    }

    static float softmaxInShorts(float* values, std::int64_t count, std::int64_t padded, float* words)
    {
        for (std::int64_t index = count; index < padded; ++index) {
            values[index] = -__builtin_inff();
        }
        Floats highest = load(values);
        for (std::int64_t index = 0; index < padded; index += 2 * lanes) {
            highest = larger(highest, larger(load(values + index), load(values + index + lanes)));
        }
        const float top = folded(highest, larger);
        Floats sums{};
        Floats squares{};
        for (std::int64_t index = 0; index < padded; index += lanes) {
            // The bound keeps the squares from being denormal.
            const Floats powers = Base::exponential(larger(load(values + index) - top, Floats{} - 30));
            store(values + index, powers);
            sums += powers;
            squares += powers * powers;
        }
        return toShorts(values, padded, total(squares), words) / total(sums);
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
                steps[lane] = (__builtin_sqrtf(steps[lane]) / shortsLength) + least;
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

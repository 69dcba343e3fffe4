#include "core/embeddings/row_block.h"

#include "core/embeddings/vectorised.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace apn {
namespace {

/// So many rows of each side are multiplied at once, so that their sums stay in registers.
constexpr std::size_t rowsInTile = 4;

using CodeRows = std::span<const std::int8_t* const>;

/// Of one tile of rows with whole tiles of others, row after row.
APN_VECTORISED void productsOfShorts(CodeRows left, CodeRows right, std::size_t width,
                                     std::span<std::int32_t> products)
{
    constexpr std::size_t tile = rowsInTile;
    std::vector<std::int16_t> wide(tile * width);
    for (std::size_t row = 0; row < tile; ++row) {
        std::copy_n(left[row], width, &wide[row * width]);
    }
    for (std::size_t first = 0; first < right.size(); first += tile) {
        std::array<std::int32_t, tile * tile> sums{};
        for (std::size_t index = 0; index < width; ++index) {
#pragma GCC unroll 16
            for (std::size_t pair = 0; pair < tile * tile; ++pair) {
                sums[pair] +=
                    wide[(pair / tile * width) + index] * std::int16_t{right[first + (pair % tile)][index]};
            }
        }
#pragma GCC unroll 16
        for (std::size_t pair = 0; pair < tile * tile; ++pair) {
            products[(pair / tile * right.size()) + first + (pair % tile)] = sums[pair];
        }
    }
}

#ifdef __x86_64__
/// The same with VNNI, which takes bytes without a sign on one side. So the right codes are raised by 128,
/// and what that adds is taken off again.
[[gnu::target("avx512vnni,avx512bw")]] void productsOfBytes(CodeRows left, CodeRows right, std::size_t width,
                                                            std::span<std::int32_t> products)
{
    constexpr std::size_t tile = rowsInTile;
    constexpr std::size_t lanes = 64;
    using Sums = std::int32_t __attribute__((vector_size(lanes)));
    const __m512i raise = _mm512_set1_epi8(-128);
    const auto inside = [=](std::size_t index) { return ~0ULL >> (lanes - std::min(lanes, width - index)); };
    Sums added{};
    for (std::size_t row = 0; row < tile; ++row) {
        __m512i sum{};
        for (std::size_t index = 0; index < width; index += lanes) {
            sum = _mm512_dpbusd_epi32(sum, raise, _mm512_maskz_loadu_epi8(inside(index), left[row] + index));
        }
        added =
            Sums(_mm512_mask_set1_epi32(__m512i(added), 0xFU << (tile * row), _mm512_reduce_add_epi32(sum)));
    }
    for (std::size_t first = 0; first < right.size(); first += tile) {
        Sums sums[tile * tile]{}; // NOLINT(modernize-avoid-c-arrays): a template would drop the vector's size
        for (std::size_t index = 0; index < width; index += lanes) {
#pragma GCC unroll 16
            for (std::size_t pair = 0; pair < tile * tile; ++pair) {
                sums[pair] = Sums(_mm512_dpbusd_epi32(
                    __m512i(sums[pair]),
                    raise ^ _mm512_maskz_loadu_epi8(inside(index), right[first + (pair % tile)] + index),
                    _mm512_maskz_loadu_epi8(inside(index), left[pair / tile] + index)));
            }
        }
        // Each step adds the neighbouring lanes of two vectors, until one has a lane for each pair.
#pragma GCC unroll 15
        for (std::size_t step = 0; step < 15; ++step) {
            const Sums one = sums[2 * step % 16];
            const Sums other = sums[((2 * step) + 1) % 16];
            sums[step] = __builtin_shufflevector(one, other, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24,
                                                 26, 28, 30) +
                         __builtin_shufflevector(one, other, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25,
                                                 27, 29, 31);
        }
        const auto totals = std::bit_cast<std::array<std::int32_t, tile * tile>>(sums[14] - added);
#pragma GCC unroll 4
        for (std::size_t row = 0; row < tile; ++row) {
            std::memcpy(&products[(row * right.size()) + first], &totals[row * tile],
                        tile * sizeof(std::int32_t));
        }
    }
}
#endif

APN_VECTORISED void scaleProducts(std::span<const std::int32_t> products, float scale,
                                  std::span<const float> scales, std::span<float> cosines)
{
    for (std::size_t index = 0; index < cosines.size(); ++index) {
        cosines[index] = static_cast<float>(products[index]) * scale * scales[index];
    }
}

} // namespace

RowBlock::RowBlock(const Embeddings& rows, std::span<const std::uint32_t> chosen)
    : m_count(chosen.size())
    , m_width(rows.width)
{
    for (std::size_t index = 0; index < m_count || index % rowsInTile != 0; ++index) {
        const std::uint32_t row = chosen[std::min(index, m_count - 1)];
        m_codes.push_back(rows.row(row).data());
        m_scales.push_back(rows.scales[row]);
    }
}

void RowBlock::compare(const RowBlock& other,
                       const std::function<void(std::size_t, std::span<const float>)>& take) const
{
    auto* multiply = productsOfShorts;
#ifdef __x86_64__
    multiply = __builtin_cpu_supports("avx512vnni") ? productsOfBytes : multiply;
#endif
    const std::size_t stride = other.m_codes.size();
    std::vector<std::int32_t> products(rowsInTile * stride);
    std::vector<float> cosines(other.size());
    for (std::size_t index = 0; index < m_count; ++index) {
        if (index % rowsInTile == 0) {
            multiply(std::span(m_codes).subspan(index), other.m_codes, m_width, products);
        }
        scaleProducts(std::span(products).subspan(index % rowsInTile * stride), m_scales[index],
                      other.m_scales, cosines);
        take(index, cosines);
    }
}

} // namespace apn

#include "core/embeddings/row_block.h"

#include <algorithm>
#include <array>

namespace apn {
namespace {

/// The numbers in the widest register.
constexpr std::size_t rowBlockLanes = 32;

// The compiler makes a version of each for each instruction set, and the processor's own is chosen at the
// start.

#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
[[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), gnu::optimize("O3")]]
#endif
void widenCodes(const std::int8_t* codes, std::size_t count, std::int16_t* wide)
{
    for (std::size_t index = 0; index < count; ++index) {
        wide[index] = std::int16_t{codes[index]};
    }
}

#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
[[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), gnu::optimize("O3")]]
#endif
void productsOfTiles(const std::int16_t* left, const std::int16_t* right, std::size_t rightCount,
                     std::size_t registers, std::int32_t* products)
{
    constexpr std::size_t tile = RowBlock::tile;
    const std::size_t stride = registers * rowBlockLanes;
    for (std::size_t first = 0; first < rightCount; first += tile, right += tile * stride) {
        std::array<std::int32_t, tile * tile> sums{};
        for (std::size_t index = 0; index < stride; ++index) {
#pragma GCC unroll 16
            for (std::size_t pair = 0; pair < tile * tile; ++pair) {
                sums[pair] += left[(pair / tile * stride) + index] * right[(pair % tile * stride) + index];
            }
        }
#pragma GCC unroll 16
        for (std::size_t pair = 0; pair < tile * tile; ++pair) {
            products[(pair / tile * rightCount) + first + (pair % tile)] = sums[pair];
        }
    }
}

} // namespace

RowBlock::RowBlock(std::size_t count, std::size_t width)
    : m_count(count)
    , m_width(width)
    , m_stride((width + rowBlockLanes - 1) / rowBlockLanes * rowBlockLanes)
    , m_values(paddedSize() * m_stride)
{
}

RowBlock::RowBlock(const Embeddings& rows, std::span<const std::uint32_t> chosen)
    : RowBlock(chosen.size(), rows.width)
{
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        widenCodes(rows.row(chosen[index]).data(), m_width, row(index).data());
    }
}

void RowBlock::multiplyTile(std::size_t first, const RowBlock& other, std::span<std::int32_t> products) const
{
    productsOfTiles(m_values.data() + (first * m_stride), other.m_values.data(), other.paddedSize(),
                    m_stride / rowBlockLanes, products.data());
}

} // namespace apn

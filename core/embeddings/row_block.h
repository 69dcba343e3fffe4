#pragma once

#include "core/embeddings/embeddings.h"

namespace apn {

/// Some rows, copied for multiplying many by many. The products are whole numbers, so no processor and no
/// order of summing changes them.
class RowBlock
{
public:
    /// All zero.
    RowBlock(std::size_t count, std::size_t width);
    RowBlock(const Embeddings& rows, std::span<const std::uint32_t> chosen);

    std::size_t size() const { return m_count; }
    std::span<std::int16_t> row(std::size_t index)
    {
        return std::span(m_values).subspan(index * m_stride, m_width);
    }

    /// Calls `take` for each row, with its index and its products with all rows of the other block.
    void multiply(const RowBlock& other, const auto& take) const
    {
        std::vector<std::int32_t> products(tile * other.paddedSize());
        for (std::size_t first = 0; first < m_count; first += tile) {
            multiplyTile(first, other, products);
            for (std::size_t index = first; index < std::min(first + tile, m_count); ++index) {
                take(index, std::span<const std::int32_t>(products).subspan(
                                (index - first) * other.paddedSize(), other.size()));
            }
        }
    }

    /// So many rows of each side are multiplied at once, so that their sums stay in registers.
    static constexpr std::size_t tile = 4;

private:
    std::size_t paddedSize() const { return (m_count + tile - 1) / tile * tile; }
    void multiplyTile(std::size_t first, const RowBlock& other, std::span<std::int32_t> products) const;

    std::size_t m_count;
    std::size_t m_width;
    std::size_t m_stride;
    std::vector<std::int16_t> m_values;
};

} // namespace apn

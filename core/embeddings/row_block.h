#pragma once

#include "core/embeddings/embeddings.h"

#include <functional>

namespace apn {

/// Some rows, for comparing many with many. The embeddings must outlive it.
class RowBlock
{
public:
    RowBlock(const Embeddings& rows, std::span<const std::uint32_t> chosen);

    std::size_t size() const { return m_count; }

    /// Calls `take` for each row, with its index and its cosines with all rows of the other block. They are
    /// those of Embeddings::cosine() on any processor, since the products are whole numbers.
    void compare(const RowBlock& other,
                 const std::function<void(std::size_t, std::span<const float>)>& take) const;

private:
    std::size_t m_count;
    std::size_t m_width;
    std::vector<const std::int8_t*> m_codes; ///< the last is repeated to fill a tile
    std::vector<float> m_scales;             ///< likewise
};

} // namespace apn

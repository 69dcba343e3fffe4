#pragma once

#include "core/base/array.h"

namespace apn {

/// A vector with a byte for each number, which is about its code times the step.
struct PackedVector
{
    float step = 0;
    std::vector<std::int8_t> codes; ///< from −127 to 127

    static PackedVector of(std::span<const float> values);
};

/// The directions of many vectors, with a byte for each number. Two are as similar as their cosine.
struct Embeddings
{
    std::size_t width = 0;
    std::vector<std::int8_t> codes; ///< row after row
    std::vector<float> scales;      ///< per row: what gives its codes a length of 1, or 0 if all are 0

    static Embeddings of(const Matrix& vectors);
    /// The first row sets the width.
    void append(std::span<const std::int8_t> row);

    std::size_t size() const { return scales.size(); }
    std::span<const std::int8_t> row(std::size_t index) const
    {
        return std::span(codes).subspan(index * width, width);
    }
    /// Writes the row, with a length of 1, into `width` numbers.
    void unpack(std::size_t index, std::span<float> values) const;
    float cosine(std::size_t first, std::size_t second) const;
};

/// Of two rows of codes of one width.
std::int32_t dotProduct(std::span<const std::int8_t> first, std::span<const std::int8_t> second);

struct Neighbour
{
    std::uint32_t row = 0;
    float cosine = 0;
};

} // namespace apn

#include "core/embeddings/embeddings.h"

#include "core/embeddings/vectorised.h"

#include <algorithm>

namespace apn {
namespace {

APN_VECTORISED std::int32_t sumOfProducts(const std::int8_t* first, const std::int8_t* second,
                                          std::size_t count)
{
    std::int32_t sum = 0;
    for (std::size_t index = 0; index < count; ++index) {
        sum += first[index] * second[index];
    }
    return sum;
}

} // namespace

PackedVector PackedVector::of(std::span<const float> values)
{
    float largest = 0;
    for (const float value : values) {
        largest = std::max(largest, std::abs(value));
    }
    PackedVector packed{.step = largest / 127, .codes = std::vector<std::int8_t>(values.size())};
    if (std::isnormal(packed.step)) {
        std::ranges::transform(values, packed.codes.begin(), [&](float value) {
            return static_cast<std::int8_t>(std::lrint(value / packed.step));
        });
    }
    return packed;
}

Embeddings Embeddings::of(const Matrix& vectors)
{
    Embeddings embeddings{.width = vectors.columns};
    for (std::size_t row = 0; row < vectors.rows; ++row) {
        embeddings.append(PackedVector::of(vectors.row(row)).codes);
    }
    return embeddings;
}

void Embeddings::append(std::span<const std::int8_t> row)
{
    width = row.size();
    codes.insert(codes.end(), row.begin(), row.end());
    const std::int32_t squares = dotProduct(row, row);
    scales.push_back(squares > 0 ? 1 / std::sqrt(static_cast<float>(squares)) : 0);
}

void Embeddings::unpack(std::size_t index, std::span<float> values) const
{
    std::ranges::transform(row(index), values.begin(), [scale = scales[index]](std::int8_t code) {
        return scale * static_cast<float>(code);
    });
}

float Embeddings::cosine(std::size_t first, std::size_t second) const
{
    return static_cast<float>(dotProduct(row(first), row(second))) * scales[first] * scales[second];
}

std::int32_t dotProduct(std::span<const std::int8_t> first, std::span<const std::int8_t> second)
{
    return sumOfProducts(first.data(), second.data(), first.size());
}

} // namespace apn

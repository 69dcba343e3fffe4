#pragma once

#include "core/embeddings/embeddings.h"

#include <random>

namespace apn {

/// Row i lies around centre i % clusters. `mean` is added to every number, as a ResNet's features have it.
inline Embeddings clusteredRows(std::size_t count, std::size_t width, std::size_t clusters, float mean = 0)
{
    std::mt19937_64 random(count);
    std::normal_distribution<float> normal;
    Matrix centres = Matrix::zeros(clusters, width);
    for (float& value : centres.values) {
        value = mean + normal(random);
    }
    Matrix vectors = Matrix::zeros(count, width);
    for (std::size_t index = 0; index < vectors.values.size(); ++index) {
        vectors.values[index] = centres.values[index % centres.values.size()] + (normal(random) / 2);
    }
    return Embeddings::of(vectors);
}

/// Every number of every row is the value.
inline Embeddings equalRows(std::size_t count, float value)
{
    return Embeddings::of({.rows = count, .columns = 8, .values = std::vector(count * 8, value)});
}

} // namespace apn

#pragma once

#include "core/model/model.h"

#include <algorithm>
#include <cmath>

namespace apn::test {

/// Infinite if their lengths differ or a value is not a number.
inline double largestDifference(const std::vector<float>& first, const std::vector<float>& second)
{
    double largest = first.size() == second.size() ? 0 : INFINITY;
    for (std::size_t index = 0; index < std::min(first.size(), second.size()); ++index) {
        const double difference = std::abs(first[index] - second[index]);
        largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
    }
    return largest;
}

/// Arbitrary heads for three attributes, to compare two networks through.
inline Heads headsOfWidth(std::size_t width)
{
    Matrix matrix = Matrix::zeros(3, width);
    std::ranges::generate(matrix.values, [angle = 0.0F]() mutable { return std::sin(++angle); });
    return {.prototypes = matrix, .classWeights = matrix};
}

} // namespace apn::test

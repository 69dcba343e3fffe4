#include "core/model/reference.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace apn {
namespace {

/// The sum of `term` over two vectors. Separate partial sums let the compiler use vector instructions.
float sumOver(std::span<const float> first, std::span<const float> second, const auto& term)
{
    constexpr std::size_t lanes = 8;
    std::array<float, lanes> sums{};
    std::size_t index = 0;
    for (; index + lanes <= first.size(); index += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            sums[lane] += term(first[index + lane], second[index + lane]);
        }
    }
    for (; index < first.size(); ++index) {
        sums.front() += term(first[index], second[index]);
    }
    return std::reduce(sums.begin(), sums.end());
}

double leastSquaredDistance(const Matrix& points, std::span<const float> point)
{
    float least = std::numeric_limits<float>::max();
    for (std::size_t row = 0; row < points.rows; ++row) {
        least = std::min(least, sumOver(points.row(row), point, [](float first, float second) {
                             return (first - second) * (first - second);
                         }));
    }
    return least;
}

} // namespace

double Reference::neighbourDistance(std::span<const float> feature) const
{
    const float length =
        std::max(std::sqrt(sumOver(feature, feature, std::multiplies())), std::numeric_limits<float>::min());
    std::vector<float> unit(feature.size());
    std::ranges::transform(feature, unit.begin(), [length](float value) { return value / length; });
    return std::sqrt(leastSquaredDistance(neighbours, unit));
}

double Reference::mahalanobisDistance(std::span<const float> feature) const
{
    std::vector<float> whitened(feature.size());
    for (std::size_t index = 0; index < feature.size(); ++index) {
        whitened[index] = sumOver(whitening.row(index), feature, std::multiplies());
    }
    return std::sqrt(leastSquaredDistance(whitenedCentroids, whitened));
}

double Reference::centroidKernel(std::span<const float> feature) const
{
    return std::exp(-leastSquaredDistance(centroids, feature) / (2 * spread));
}

} // namespace apn

#include "core/domain/reference.h"

#include <algorithm>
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

void addDistances(ScoreValues& scores, const Reference& reference, std::span<const float> feature)
{
    const float length =
        std::max(std::sqrt(sumOver(feature, feature, std::multiplies())), std::numeric_limits<float>::min());
    std::vector<float> unit(feature.size());
    std::vector<float> whitened(feature.size());
    for (std::size_t index = 0; index < feature.size(); ++index) {
        unit[index] = feature[index] / length;
        whitened[index] = sumOver(reference.whitening.row(index), feature, std::multiplies());
    }
    scores.set(Score::Neighbour, std::sqrt(leastSquaredDistance(reference.neighbours, unit)));
    scores.set(Score::Mahalanobis, std::sqrt(leastSquaredDistance(reference.whitenedCentroids, whitened)));
    scores.set(Score::Centroid,
               std::exp(-leastSquaredDistance(reference.centroids, feature) / (2 * reference.spread)));
}

} // namespace apn

#include "core/model/distances.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

// A library's matrix product would round differently for each size of batch, and a distance that is made of
// products loses its digits near 0. Here each pair of vectors has eight partial sums, on every processor.

namespace apn {
namespace {

constexpr std::size_t lanes = 8;
using Lanes [[gnu::vector_size(lanes * sizeof(float))]] = float;

enum class Term : std::uint8_t { Product, SquaredDifference };

template <Term Kind, typename Number>
[[gnu::always_inline]] inline void addTerm(Number& sum, const Number& first, const Number& second)
{
    sum += Kind == Term::Product ? first * second : (first - second) * (first - second);
}

/// Ends a sum whose whole runs of lanes are in `partial`.
template <Term Kind>
[[gnu::always_inline]] inline float finishedSum(const Lanes& partial, const float* first, const float* second,
                                                std::size_t width)
{
    std::array<float, lanes> sums{};
    std::memcpy(sums.data(), &partial, sizeof(partial));
    for (std::size_t index = width - (width % lanes); index < width; ++index) {
        addTerm<Kind>(sums.front(), first[index], second[index]);
    }
    return std::reduce(sums.begin(), sums.end());
}

/// A tile's sums all stay in registers.
constexpr std::size_t tilePoints = 4;
constexpr std::size_t tileFeatures = 2;

/// Fills in the tile of `sums` that starts there. Past a matrix's end, it takes the last row again.
template <Term Kind>
[[gnu::always_inline]] inline void sumTile(const Matrix& features, std::size_t firstFeature,
                                           const Matrix& points, std::size_t firstPoint, Matrix& sums)
{
    constexpr std::size_t pairs = tileFeatures * tilePoints;
    const auto featureOf = [&](std::size_t pair) {
        return std::min(firstFeature + (pair / tilePoints), features.rows - 1);
    };
    const auto pointOf = [&](std::size_t pair) {
        return std::min(firstPoint + (pair % tilePoints), points.rows - 1);
    };
    std::array<Lanes, pairs> partial{};
    for (std::size_t index = 0; index + lanes <= points.columns; index += lanes) {
#pragma GCC unroll 8
        for (std::size_t pair = 0; pair < pairs; ++pair) {
            Lanes point;
            Lanes feature;
            std::memcpy(&point, &points.row(pointOf(pair))[index], sizeof(Lanes));
            std::memcpy(&feature, &features.row(featureOf(pair))[index], sizeof(Lanes));
            addTerm<Kind>(partial[pair], point, feature);
        }
    }
#pragma GCC unroll 8
    for (std::size_t pair = 0; pair < pairs; ++pair) {
        sums.at(featureOf(pair), pointOf(pair)) =
            finishedSum<Kind>(partial[pair], points.row(pointOf(pair)).data(),
                              features.row(featureOf(pair)).data(), points.columns);
    }
}

template <Term Kind>
[[gnu::always_inline]] inline Matrix tiledSums(const Matrix& features, const Matrix& points)
{
    Matrix sums = Matrix::zeros(features.rows, points.rows);
    for (std::size_t point = 0; point < points.rows; point += tilePoints) {
        for (std::size_t feature = 0; feature < features.rows; feature += tileFeatures) {
            sumTile<Kind>(features, feature, points, point, sums);
        }
    }
    return sums;
}

#ifdef __x86_64__
/// Without FMA, which rounds differently.
template <Term Kind>
[[gnu::target("avx2")]] Matrix tiledSumsWithAvx2(const Matrix& features, const Matrix& points)
{
    return tiledSums<Kind>(features, points);
}
#endif

/// features x points: the sum of the terms of each pair of rows.
template <Term Kind>
Matrix sumsOver(const Matrix& features, const Matrix& points)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        return tiledSumsWithAvx2<Kind>(features, points);
    }
#endif
    return tiledSums<Kind>(features, points);
}

std::vector<double> leastSquaredDistances(const Matrix& features, const Matrix& points)
{
    const Matrix squares = sumsOver<Term::SquaredDifference>(features, points);
    std::vector<double> least(features.rows, std::numeric_limits<float>::max());
    for (std::size_t row = 0; row < squares.rows; ++row) {
        for (const double square : squares.row(row)) {
            least[row] = std::min(least[row], square);
        }
    }
    return least;
}

} // namespace

std::vector<Distances> distancesFrom(const Reference& reference,
                                     std::span<const std::span<const float>> features)
{
    Matrix plain{.rows = features.size(), .columns = reference.whitening.columns};
    Matrix units = plain;
    for (const std::span<const float> feature : features) {
        const Matrix one{.rows = 1, .columns = feature.size(), .values = {feature.begin(), feature.end()}};
        const float length = std::max(std::sqrt(sumsOver<Term::Product>(one, one).at(0, 0)),
                                      std::numeric_limits<float>::min());
        plain.values.insert(plain.values.end(), feature.begin(), feature.end());
        std::ranges::transform(feature, std::back_inserter(units.values),
                               [length](float value) { return value / length; });
    }
    const std::vector<double> toNeighbours = leastSquaredDistances(units, reference.neighbours);
    const std::vector<double> toCentroids = leastSquaredDistances(plain, reference.centroids);
    const std::vector<double> whitened = leastSquaredDistances(
        sumsOver<Term::Product>(plain, reference.whitening), reference.whitenedCentroids);
    std::vector<Distances> distances(features.size());
    for (std::size_t index = 0; index < distances.size(); ++index) {
        distances[index] = {.neighbour = std::sqrt(toNeighbours[index]),
                            .mahalanobis = std::sqrt(whitened[index]),
                            .centroidKernel = std::exp(-toCentroids[index] / (2 * reference.spread))};
    }
    return distances;
}

} // namespace apn

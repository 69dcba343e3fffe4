#include "core/model/distances.h"
#include "tests/support/test_main.h"

#include <numeric>

using namespace apn;

namespace {

Matrix wavyRows(std::size_t rows, std::size_t columns)
{
    Matrix matrix = Matrix::zeros(rows, columns);
    std::ranges::generate(matrix.values, [step = static_cast<double>(rows)]() mutable {
        ++step;
        return static_cast<float>(std::sin(step * step));
    });
    return matrix;
}

double leastDistanceInDoubles(const Matrix& points, std::span<const float> point)
{
    double least = INFINITY;
    for (std::size_t row = 0; row < points.rows; ++row) {
        least = std::min(least, std::inner_product(
                                    point.begin(), point.end(), points.row(row).begin(), 0.0, std::plus(),
                                    [](double first, double second) { return std::pow(first - second, 2); }));
    }
    return std::sqrt(least);
}

} // namespace

class TestDistances : public QObject
{
    Q_OBJECT

private slots:
    void areThoseOfTheDefinitionInAnyBatch()
    {
        for (const std::size_t width : {3U, 8U, 29U, 384U}) {
            const Reference reference{.neighbours = wavyRows(13, width),
                                      .centroids = wavyRows(6, width),
                                      .whitening = wavyRows(width, width),
                                      .whitenedCentroids = wavyRows(5, width),
                                      .spread = static_cast<double>(width)};
            const Matrix features = wavyRows(7, width);
            std::vector<std::span<const float>> rows(features.rows);
            std::ranges::generate(rows, [&, row = 0U]() mutable { return features.row(row++); });
            for (std::size_t row = 0; const Distances& distances : distancesFrom(reference, rows)) {
                const std::span<const float> feature = rows[row++];
                QVERIFY(distances == distancesFrom(reference, feature));
                std::vector<float> whitened(width);
                std::ranges::generate(whitened, [&, index = 0U]() mutable {
                    return static_cast<float>(std::inner_product(
                        feature.begin(), feature.end(), reference.whitening.row(index++).begin(), 0.0));
                });
                const double toCentroid = leastDistanceInDoubles(reference.centroids, feature);
                for (const auto& [actual, expected] :
                     {std::pair(distances.neighbour,
                                leastDistanceInDoubles(reference.neighbours,
                                                       withUnitLength({feature.begin(), feature.end()}))),
                      {distances.mahalanobis, leastDistanceInDoubles(reference.whitenedCentroids, whitened)},
                      {distances.centroidKernel,
                       std::exp(-toCentroid * toCentroid / (2 * reference.spread))}}) {
                    QCOMPARE_LT(std::abs((actual / expected) - 1), 1e-5);
                }
            }
        }
    }

    void aTrainingImageIsAtNoDistance()
    {
        const std::vector<float> feature = wavyRows(1, 2048).values;
        const Matrix own{.rows = 1, .columns = feature.size(), .values = withUnitLength(feature)};
        const Reference reference{.neighbours = own,
                                  .centroids = own,
                                  .whitening = Matrix::zeros(own.columns, own.columns),
                                  .whitenedCentroids = own,
                                  .spread = 1};
        QCOMPARE_LT(distancesFrom(reference, feature).neighbour, 1e-6);
    }
};

APN_TEST(TestDistances, QCoreApplication)
#include "test_distances.moc"

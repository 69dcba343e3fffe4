#include "core/embeddings/neighbour_graph.h"
#include "core/embeddings/projection.h"
#include "tests/core/embeddings/clustered_rows.h"
#include "tests/support/test_main.h"

#include <numeric>

using namespace apn;

class TestProjection : public QObject
{
    Q_OBJECT

    static std::vector<std::size_t> nearestOnMap(const std::vector<Point>& places, std::size_t row,
                                                 std::ptrdiff_t count)
    {
        std::vector<std::size_t> others(places.size());
        std::iota(others.begin(), others.end(), 0);
        std::erase(others, row);
        std::ranges::partial_sort(others, others.begin() + count, {}, [&](std::size_t other) {
            return std::hypot(places[other].x - places[row].x, places[other].y - places[row].y);
        });
        others.resize(count);
        return others;
    }

    /// Among the first `count` rows.
    static bool clustersStayApart(const std::vector<Point>& places, std::size_t count, std::size_t clusters)
    {
        for (std::size_t row = 0; row < count; ++row) {
            if (!std::ranges::all_of(nearestOnMap(places, row, 3), [&](std::size_t other) {
                    return other < count && other % clusters == row % clusters;
                })) {
                return false;
            }
        }
        return true;
    }

private slots:
    void anyRowsGetPlacesInTheSquare()
    {
        for (const std::size_t count : {0, 1, 2, 5, 50}) {
            for (const Embeddings& rows :
                 {clusteredRows(count, 16, 2), equalRows(count, 1), equalRows(count, 0)}) {
                const std::vector places = project(rows);
                QCOMPARE(places.size(), count);
                for (const Point& place : places) {
                    QVERIFY(place.x >= 0 && place.x <= 1 && place.y >= 0 && place.y <= 1);
                }
            }
        }
    }

    void clustersAreKept()
    {
        QVERIFY(clustersStayApart(project(clusteredRows(50, 64, 3)), 50, 3));
        QVERIFY(clustersStayApart(project(clusteredRows(600, 64, 12, 5)), 600, 12));
    }

    void zerosJoinNoCluster()
    {
        Embeddings rows = clusteredRows(200, 64, 4);
        for (int zero = 0; zero < 30; ++zero) {
            rows.append(std::vector<std::int8_t>(64));
        }
        QVERIFY(clustersStayApart(project(rows), 200, 4));
    }

    /// Principal components alone would lay the turns on each other.
    void aRolledSheetIsUnrolled()
    {
        constexpr std::size_t count = 1000;
        Matrix vectors{.rows = count, .columns = 4};
        for (std::size_t row = 0; row < count; ++row) {
            const float angle = 4 + (10 * static_cast<float>(row) / count);
            const float height = std::fmod(7.416F * static_cast<float>(row), 12.0F);
            vectors.values.insert(vectors.values.end(),
                                  {angle * std::cos(angle), angle * std::sin(angle), height, 30});
        }
        const Embeddings rows = Embeddings::of(vectors);
        const NeighbourGraph graph = neighbourGraph(rows, 15);
        const std::vector places = project(rows);
        std::size_t kept = 0;
        for (std::size_t row = 0; row < count; ++row) {
            for (const std::size_t other : nearestOnMap(places, row, 15)) {
                kept += std::ranges::count(graph.of(row), other, &Neighbour::row);
            }
        }
        QCOMPARE_GT(kept, count * 15 * 7 / 10);
    }

    void theSameRowsGetTheSamePlaces()
    {
        // Enough for several threads.
        const Embeddings rows = clusteredRows(4500, 16, 5);
        QVERIFY(project(rows) == project(rows));
    }

    void itStopsDuringTheLayout()
    {
        const std::stop_source stop;
        int reports = 0;
        const Job job{.stop = stop.get_token(), .onProgress = [&](const Progress& progress) {
                          if (progress.stage == "Laying out the map") {
                              ++reports;
                              stop.request_stop();
                          }
                      }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, project(clusteredRows(50, 16, 2), job));
        QCOMPARE(reports, 1);
    }
};

APN_TEST(TestProjection, QCoreApplication)
#include "test_projection.moc"

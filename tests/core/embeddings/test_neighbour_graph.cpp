#include "core/embeddings/neighbour_graph.h"
#include "tests/core/embeddings/clustered_rows.h"
#include "tests/support/test_main.h"

#include <set>

using namespace apn;

class TestNeighbourGraph : public QObject
{
    Q_OBJECT

    /// Too many to compare all pairs.
    static constexpr std::size_t many = 13000;

    static std::vector<std::uint32_t> rowsOf(std::span<const Neighbour> neighbours)
    {
        std::vector<std::uint32_t> rows(neighbours.size());
        std::ranges::transform(neighbours, rows.begin(), &Neighbour::row);
        return rows;
    }

    static std::vector<std::uint32_t> trulyNearest(const Embeddings& rows, std::size_t row,
                                                   std::size_t degree)
    {
        std::vector<Neighbour> others;
        for (std::uint32_t other = 0; other < rows.size(); ++other) {
            if (other != row) {
                others.push_back({.row = other, .cosine = rows.cosine(row, other)});
            }
        }
        std::ranges::stable_sort(others, std::greater(), &Neighbour::cosine);
        return rowsOf(std::span(others).first(degree));
    }

private slots:
    void fewRowsGetTheTrueNeighbours()
    {
        for (const std::size_t count : {0, 1, 2, 5, 50, 301}) {
            const Embeddings rows = clusteredRows(count, 77, 3);
            const NeighbourGraph graph = neighbourGraph(rows, 10);
            QCOMPARE(graph.degree, std::clamp<std::size_t>(count, 1, 11) - 1);
            QCOMPARE(graph.neighbours.size(), count * graph.degree);
            for (std::size_t row = 0; row < count; ++row) {
                QCOMPARE(rowsOf(graph.of(row)), trulyNearest(rows, row, graph.degree));
                for (const Neighbour& neighbour : graph.of(row)) {
                    QCOMPARE(neighbour.cosine, rows.cosine(row, neighbour.row));
                }
            }
        }
    }

    void manyRowsGetNearlyAllOfThemAndAlwaysTheSame()
    {
        const Embeddings rows = clusteredRows(many, 32, 40, 3);
        const NeighbourGraph graph = neighbourGraph(rows, 10);
        int right = 0;
        for (std::size_t row = 0; row < many; row += many / 100) {
            right += rowsOf(graph.of(row)) == trulyNearest(rows, row, 10) ? 1 : 0;
        }
        QCOMPARE_GE(right, 98);
        QVERIFY(rowsOf(neighbourGraph(rows, 10).neighbours) == rowsOf(graph.neighbours));
    }

    void equalRowsGetOthersOnceEach()
    {
        for (const float value : {0.0F, 1.0F}) {
            const NeighbourGraph graph = neighbourGraph(equalRows(many, value), 3);
            for (std::uint32_t row = 0; row < many; ++row) {
                const std::vector found = rowsOf(graph.of(row));
                const std::set distinct(found.begin(), found.end());
                QVERIFY(distinct.size() == 3 && !distinct.contains(row) && *distinct.rbegin() < many);
                QCOMPARE(graph.of(row).back().cosine, value);
            }
        }
    }

    void itStopsWhenAsked()
    {
        const std::stop_source stop;
        const Job job{.stop = stop.get_token(), .onProgress = [&](const Progress&) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, neighbourGraph(clusteredRows(many, 8, 3), 10, job));
    }
};

APN_TEST(TestNeighbourGraph, QCoreApplication)
#include "test_neighbour_graph.moc"

#include "core/embeddings/neighbour_graph.h"

#include "core/embeddings/in_runs.h"
#include "core/embeddings/row_cells.h"
#include "core/embeddings/vectorised.h"

#include <limits>
#include <numeric>

namespace apn {
namespace {

/// Up to so many rows, each is compared with all.
constexpr std::size_t mostForExactGraph = 12000;
/// Beyond, each is compared with the rows of its nearest cells, until there are so many.
constexpr std::size_t graphCandidates = 5000;
constexpr auto findingNeighbours = "Finding neighbours";

APN_VECTORISED bool reachesCosine(std::span<const float> cosines, float least)
{
    std::uint32_t count = 0;
    for (const float cosine : cosines) {
        count += cosine >= least ? 1 : 0;
    }
    return count > 0;
}

/// Keeps the best that each row has met. Threads may share it if each asks for its own rows.
class NeighbourSearch
{
public:
    NeighbourSearch(const Embeddings& rows, NeighbourGraph& graph)
        : m_rows(rows)
        , m_graph(graph)
    {
    }

    void compare(std::span<const std::uint32_t> askers, std::span<const std::uint32_t> candidates) const
    {
        // So many candidates stay in the cache.
        constexpr std::size_t together = 256;
        const RowBlock block(m_rows, askers);
        for (std::size_t first = 0; first < candidates.size(); first += together) {
            const auto some = candidates.subspan(first, std::min(together, candidates.size() - first));
            block.compare(RowBlock(m_rows, some), [&](std::size_t asker, std::span<const float> cosines) {
                const std::uint32_t row = askers[asker];
                const std::span kept = keptFor(row);
                if (!reachesCosine(cosines, kept.back().cosine)) {
                    return;
                }
                for (std::size_t index = 0; index < some.size(); ++index) {
                    const Neighbour met{.row = some[index], .cosine = cosines[index]};
                    if (nearer(met, kept.back()) && met.row != row) {
                        keep(met, kept);
                    }
                }
            });
        }
    }

    void compareInCells(std::span<const std::uint32_t> askers, const RowCells& cells) const
    {
        // Rows that are all alike make one huge cell, which would take quadratic time.
        const auto searched = [&](std::size_t cell) {
            return cells.members(cell).first(std::min(cells.members(cell).size(), graphCandidates));
        };
        std::vector<std::vector<std::uint32_t>> visitors(cells.centres.size());
        std::vector<std::size_t> counts(askers.size());
        cells.offer(m_rows, askers, [&](std::size_t asker, Neighbour cell) {
            visitors[cell.row].push_back(askers[asker]);
            return (counts[asker] += searched(cell.row).size()) < graphCandidates;
        });
        for (std::size_t cell = 0; cell < visitors.size(); ++cell) {
            if (!visitors[cell].empty()) {
                compare(visitors[cell], searched(cell));
            }
        }
    }

private:
    /// Ties go to the earlier row, so that the order of meeting does not matter.
    static bool nearer(const Neighbour& first, const Neighbour& second)
    {
        return first.cosine >= second.cosine && (first.cosine > second.cosine || first.row < second.row);
    }

    static void keep(const Neighbour& met, std::span<Neighbour> kept)
    {
        const auto place = std::ranges::lower_bound(kept, met, nearer);
        if (place->row != met.row) {
            std::shift_right(place, kept.end(), 1);
            *place = met;
        }
    }

    std::span<Neighbour> keptFor(std::size_t row) const
    {
        return std::span(m_graph.neighbours).subspan(row * m_graph.degree, m_graph.degree);
    }

    const Embeddings& m_rows;
    NeighbourGraph& m_graph;
};

} // namespace

NeighbourGraph neighbourGraph(const Embeddings& rows, std::size_t degree, const Job& job)
{
    job.throwIfStopped();
    const std::size_t count = rows.size();
    degree = count == 0 ? 0 : std::min(degree, count - 1);
    const Neighbour nobody{.row = std::numeric_limits<std::uint32_t>::max(), .cosine = -2};
    NeighbourGraph graph{.degree = degree, .neighbours = std::vector(count * degree, nobody)};
    if (degree == 0) {
        return graph;
    }
    const NeighbourSearch search(rows, graph);
    if (count <= mostForExactGraph) {
        std::vector<std::uint32_t> all(count);
        std::iota(all.begin(), all.end(), 0);
        inRuns(count, 256, job, findingNeighbours, [&](std::size_t first, std::size_t end) {
            search.compare(std::span(all).subspan(first, end - first), all);
        });
        return graph;
    }
    const RowCells cells = RowCells::of(rows, static_cast<std::size_t>(2 * std::sqrt(count)), job);
    inRuns(count, 2048, job, findingNeighbours, [&](std::size_t first, std::size_t end) {
        const std::span order(cells.order);
        search.compareInCells(order.subspan(first, end - first), cells);
        // Equal rows are side by side in the order. So they also meet in the part of a huge cell that is not
        // searched, and every row meets enough others.
        constexpr std::size_t together = 64;
        for (; first < end; first += together) {
            const std::size_t from = first - std::min(first, degree);
            const std::size_t to = std::min(count, first + together + degree);
            search.compare(order.subspan(first, std::min(together, end - first)),
                           order.subspan(from, to - from));
        }
    });
    return graph;
}

} // namespace apn

#include "core/embeddings/neighbour_graph.h"

#include <algorithm>

namespace apn {

NeighbourGraph neighbourGraph(const Embeddings& rows, std::size_t degree, const Job& job)
{
    NeighbourGraph graph{.degree = std::min(degree, std::max<std::size_t>(rows.size(), 1) - 1),
                         .neighbours = {}};
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
        job.throwIfStopped();
        std::vector<Neighbour> others;
        for (std::uint32_t other = 0; other < rows.size(); ++other) {
            if (other != row) {
                others.push_back({.row = other, .cosine = rows.cosine(row, other)});
            }
        }
        const auto end = others.begin() + static_cast<std::ptrdiff_t>(graph.degree);
        std::ranges::partial_sort(others, end, std::greater(), &Neighbour::cosine);
        graph.neighbours.insert(graph.neighbours.end(), others.begin(), end);
    }
    return graph;
}

} // namespace apn

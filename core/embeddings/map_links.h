#pragma once

#include "core/embeddings/neighbour_graph.h"

namespace apn {

/// How strongly each row belongs beside each of a few others: the fuzzy graph of UMAP (McInnes, Healy and
/// Melville, 2018). Both ends have each link.
struct MapLinks
{
    struct Link
    {
        std::uint32_t row = 0;
        float strength = 0; ///< from 0 to 1
    };

    std::vector<Link> links;
    std::vector<std::size_t> starts; ///< where each row's links begin, and where the last row's end

    /// A row of zeros gets no link. Throws Cancelled.
    static MapLinks of(const Embeddings& rows, const NeighbourGraph& graph, const Job& job);

    std::span<const Link> from(std::size_t row) const
    {
        return std::span(links).subspan(starts[row], starts[row + 1] - starts[row]);
    }
};

} // namespace apn

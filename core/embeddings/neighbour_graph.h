#pragma once

#include "core/base/job.h"
#include "core/embeddings/embeddings.h"

namespace apn {

/// For each row, the others that are most like it, the nearest first.
struct NeighbourGraph
{
    std::size_t degree = 0;
    std::vector<Neighbour> neighbours; ///< `degree` for each row

    std::span<const Neighbour> of(std::size_t row) const
    {
        return std::span(neighbours).subspan(row * degree, degree);
    }
};

/// The degree is lower if there are too few rows. Among many rows it may miss some. The same rows always give
/// the same graph. Throws Cancelled.
NeighbourGraph neighbourGraph(const Embeddings& rows, std::size_t degree, const Job& job = {});

} // namespace apn

#pragma once

#include "core/base/job.h"
#include "core/embeddings/row_block.h"

namespace apn {

/// The rows, divided by k-means into cells of similar ones.
struct RowCells
{
    Embeddings centres;
    std::vector<std::uint32_t> order; ///< cell after cell, and in each the nearest to its centre first
    std::vector<std::size_t> starts;  ///< where each cell begins in the order, and where the last ends

    /// There must be as many rows as cells. Throws Cancelled.
    static RowCells of(const Embeddings& rows, std::size_t count, const Job& job);

    /// Offers each of the chosen rows, by its index there, the cells from the nearest on, with the cosine to
    /// their centre, while `goOn` gives true.
    void offer(const Embeddings& rows, std::span<const std::uint32_t> chosen,
               const std::function<bool(std::size_t, Neighbour cell)>& goOn) const;

    std::span<const std::uint32_t> members(std::size_t cell) const
    {
        return std::span(order).subspan(starts[cell], starts[cell + 1] - starts[cell]);
    }
};

/// As many rows as asked for, or all, drawn in the same random order each time.
std::vector<std::uint32_t> drawnRows(std::size_t total, std::size_t count);

} // namespace apn

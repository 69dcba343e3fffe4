#include "core/embeddings/projection.h"

namespace apn {

std::vector<Point> project(const Embeddings& rows, const Job& job)
{
    job.throwIfStopped();
    std::vector<Point> places;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        places.push_back({.x = (1.0 + rows.cosine(row, 0)) / 2.001,
                          .y = (1.0 + rows.cosine(row, rows.size() - 1)) / 2.001});
    }
    return places;
}

} // namespace apn

#include "core/embeddings/map_links.h"

#include "core/embeddings/in_runs.h"

#include <numeric>

namespace apn {
namespace {

/// The nearest gets 1, and the others fall off at the rate that gives every row the same sum, however dense
/// its surroundings are.
void fadeWithDistance(std::span<const Neighbour> neighbours, std::span<float> strengths)
{
    const float wanted = std::log2(static_cast<float>(neighbours.size() + 1));
    // The rate's logarithm is found by halving.
    float low = -2;
    float high = 14;
    for (int step = 0; step < 12; ++step) {
        const float middle = (low + high) / 2;
        const float rate = std::exp(middle);
        std::ranges::transform(neighbours, strengths.begin(), [&](const Neighbour& neighbour) {
            // Without a floor, there would be subnormal numbers, which are slow.
            return std::exp(std::max(rate * (neighbour.cosine - neighbours.front().cosine), -10.0F));
        });
        (std::accumulate(strengths.begin(), strengths.end(), 0.0F) > wanted ? low : high) = middle;
    }
}

} // namespace

MapLinks MapLinks::of(const Embeddings& rows, const NeighbourGraph& graph, const Job& job)
{
    std::vector<float> strengths(graph.neighbours.size());
    inRuns(rows.size(), 1024, job, "Linking neighbours", [&](std::size_t row, std::size_t end) {
        for (; row < end; ++row) {
            fadeWithDistance(graph.of(row), std::span(strengths).subspan(row * graph.degree, graph.degree));
        }
    });

    // Calls `add` once for each end of each link.
    const auto forEachEnd = [&](const auto& add) {
        for (std::size_t edge = 0; edge < strengths.size(); ++edge) {
            job.throwIfStopped();
            const auto row = static_cast<std::uint32_t>(edge / graph.degree);
            const std::uint32_t other = graph.neighbours[edge].row;
            if (rows.scales[row] == 0 || rows.scales[other] == 0) {
                continue;
            }
            const std::span theirs = graph.of(other);
            const std::size_t rank = std::ranges::find(theirs, row, &Neighbour::row) - theirs.begin();
            if (rank < graph.degree) {
                const float back = strengths[(other * graph.degree) + rank];
                add(row, Link{.row = other, .strength = strengths[edge] + back - (strengths[edge] * back)});
            } else {
                add(row, Link{.row = other, .strength = strengths[edge]});
                add(other, Link{.row = row, .strength = strengths[edge]});
            }
        }
    };
    MapLinks result{.starts = std::vector<std::size_t>(rows.size() + 1)};
    forEachEnd([&](std::uint32_t row, Link) { ++result.starts[row + 1]; });
    std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
    result.links.resize(result.starts.back());
    std::vector<std::size_t> next = result.starts;
    forEachEnd([&](std::uint32_t row, Link link) { result.links[next[row]++] = link; });
    return result;
}

} // namespace apn

#include "core/embeddings/duplicates.h"

#include "core/base/on_threads.h"
#include "core/embeddings/neighbour_graph.h"
#include "core/embeddings/sketch_edges.h"
#include "core/embeddings/sketch_fit.h"
#include "core/network/graph/device.h"

#include <set>
#include <string_view>
#include <unordered_map>

namespace apn {
namespace {

constexpr std::size_t candidatesOfSketch = 4;
constexpr float leastCosineOfCopies = 0.55F;
/// Planted copies mostly fit by 0.85 or more, and two shots of a burst by 0.6 or less.
constexpr float leastFitOfCopies = 0.75F;
/// Lower, since two copies can have lost more of each other than of their original.
constexpr float leastFitOfAnchors = 0.6F;
constexpr std::size_t sketchesAtOnce = 2048;

/// Each group has an anchor, and two groups join only if their anchors fit. So the frames of a slow pan, each
/// of which is a copy of the next, do not all become one group.
class CopyGroups
{
public:
    /// Equal sketches start as one group.
    CopyGroups(std::span<const Sketch> sketches, const Job& job)
        : m_sketches(sketches)
        , m_sizes(sketches.size(), 1)
    {
        std::unordered_map<std::string_view, std::uint32_t> known(sketches.size());
        for (std::uint32_t place = 0; const Sketch& sketch : sketches) {
            job.throwIfStopped();
            const std::string_view bytes(reinterpret_cast<const char*>(sketch.data()), sketch.size());
            m_parents.push_back(known.try_emplace(bytes, place++).first->second);
        }
    }

    std::uint32_t anchorOf(std::uint32_t place) const
    {
        while (m_parents[place] != place) {
            place = m_parents[place];
        }
        return place;
    }

    /// Of the groups that have at least so many different sketches.
    std::vector<std::uint32_t> anchors(std::size_t fewest) const
    {
        std::vector<std::uint32_t> places;
        for (std::uint32_t place = 0; place < m_parents.size(); ++place) {
            if (m_parents[place] == place && m_sizes[place] >= fewest) {
                places.push_back(place);
            }
        }
        return places;
    }

    /// For two sketches that fit.
    void join(std::uint32_t first, std::uint32_t second)
    {
        std::uint32_t kept = anchorOf(first);
        std::uint32_t other = anchorOf(second);
        if (kept == other || m_apart.contains(std::minmax(kept, other))) {
            return;
        }
        if ((kept != first || other != second) &&
            fitOfSketches(m_sketches[kept], m_sketches[other]) < leastFitOfAnchors) {
            m_apart.insert(std::minmax(kept, other));
            return;
        }
        if (m_sizes[kept] < m_sizes[other]) {
            std::swap(kept, other);
        }
        m_parents[other] = kept;
        m_sizes[kept] += m_sizes[other];
    }

private:
    std::span<const Sketch> m_sketches;
    std::vector<std::uint32_t> m_parents;
    std::vector<std::uint32_t> m_sizes;
    std::set<std::pair<std::uint32_t, std::uint32_t>> m_apart;
};

struct CopyCandidate
{
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    bool fits = false;
};

/// Takes the plain sketches out of `places`, and gives a row for each of the rest.
Embeddings edgesOfSketches(std::span<const Sketch> sketches, std::vector<std::uint32_t>& places,
                           const Job& job)
{
    Embeddings rows;
    std::vector<std::uint32_t> kept;
    for (std::size_t start = 0; start < places.size(); start += sketchesAtOnce) {
        job.advance({.stage = "Describing the sketches",
                     .done = static_cast<std::int64_t>(start),
                     .total = std::ssize(places)});
        std::vector<PackedVector> batch(std::min(sketchesAtOnce, places.size() - start));
        onThreads(batch.size(), threadsOf({}), [&](std::size_t index) {
            if (const Sketch& sketch = sketches[places[start + index]]; !isPlainSketch(sketch)) {
                batch[index] = PackedVector::of(edgeDirectionsOf(sketch));
            }
        });
        for (std::size_t index = 0; index < batch.size(); ++index) {
            if (!batch[index].codes.empty()) {
                rows.append(batch[index].codes);
                kept.push_back(places[start + index]);
            }
        }
    }
    places = std::move(kept);
    return rows;
}

/// Each pair once, with the lower place first.
std::vector<CopyCandidate> candidatesForCopies(std::span<const Sketch> sketches,
                                               std::vector<std::uint32_t> places, const Job& job)
{
    const Embeddings rows = edgesOfSketches(sketches, places, job);
    std::vector<CopyCandidate> candidates;
    if (rows.size() < 2) {
        return candidates;
    }
    const NeighbourGraph graph = neighbourGraph(rows, candidatesOfSketch, job);
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
        for (const auto [other, cosine] : graph.of(row)) {
            const bool listed = other < row && std::ranges::count(graph.of(other), row, &Neighbour::row) > 0;
            if (cosine >= leastCosineOfCopies && !listed) {
                candidates.push_back(
                    {.first = places[std::min(row, other)], .second = places[std::max(row, other)]});
            }
        }
    }
    return candidates;
}

void joinCopies(std::span<const Sketch> sketches, std::span<CopyCandidate> candidates, CopyGroups& groups,
                const Job& job)
{
    for (std::size_t start = 0; start < candidates.size(); start += sketchesAtOnce) {
        job.advance({.stage = "Looking for copies",
                     .done = static_cast<std::int64_t>(start),
                     .total = std::ssize(candidates)});
        const std::span batch =
            candidates.subspan(start, std::min(sketchesAtOnce, candidates.size() - start));
        onThreads(batch.size(), threadsOf({}), [&](std::size_t index) {
            auto& [first, second, fits] = batch[index];
            fits = groups.anchorOf(first) != groups.anchorOf(second) &&
                   fitOfSketches(sketches[first], sketches[second]) >= leastFitOfCopies;
        });
        for (const auto& [first, second, fits] : batch) {
            if (fits) {
                groups.join(first, second);
            }
        }
    }
}

} // namespace

std::vector<std::uint32_t> firstCopies(std::span<const Sketch> sketches, const Job& job)
{
    CopyGroups groups(sketches, job);
    // In a large group, all of a sketch's candidates can be its closest copies, which hide the others. So the
    // anchors of such groups are searched again, while that leaves fewer of them.
    std::vector<std::uint32_t> places = groups.anchors(1);
    for (std::size_t before = places.size() + 1; places.size() < before;) {
        before = places.size();
        std::vector<CopyCandidate> candidates = candidatesForCopies(sketches, std::move(places), job);
        joinCopies(sketches, candidates, groups, job);
        places = groups.anchors(candidatesOfSketch + 1);
    }
    const auto count = static_cast<std::uint32_t>(sketches.size());
    std::vector<std::uint32_t> firsts(count, count);
    for (std::uint32_t place = 0; place < count; ++place) {
        std::uint32_t& ofGroup = firsts[groups.anchorOf(place)];
        ofGroup = std::min(ofGroup, place);
        firsts[place] = ofGroup;
    }
    return firsts;
}

} // namespace apn

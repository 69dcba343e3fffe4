#include "core/embeddings/projection.h"

#include "core/embeddings/in_runs.h"
#include "core/embeddings/map_links.h"
#include "core/embeddings/principal_plane.h"
#include "core/embeddings/row_cells.h"
#include "core/embeddings/vectorised.h"

#include <array>
#include <numeric>

namespace apn {
namespace {

/// SplitMix64's mixing: a random number that depends on the key alone, and not on the thread that asks.
std::uint64_t scrambledKey(std::uint64_t key)
{
    key = (key + 1) * 0x9e3779b97f4a7c15;
    key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9;
    key = (key ^ (key >> 27)) * 0x94d049bb133111eb;
    return key ^ (key >> 31);
}

/// Lowers UMAP's cross-entropy, with 1 / (1 + d²) as the closeness of two points. Every point moves from
/// where all were before the step, so threads do not race.
class MapLayout
{
public:
    MapLayout(MapLinks links, std::vector<PlanePoint> start)
        : m_links(std::move(links))
        , m_places(std::move(start))
        , m_next(m_places.size())
        , m_motions(m_places.size())
        , m_shuffled(drawnRows(m_places.size(), m_places.size()))
        , m_crowdX(m_places.size() + strangers)
        , m_crowdY(m_crowdX.size())
    {
    }

    const std::vector<PlanePoint>& places() const { return m_places; }

    /// `repulsion` is the weight of all strangers together, and `pace` about how far a point moves.
    void step(float repulsion, float pace, const Job& job)
    {
        const std::size_t count = m_places.size();
        for (std::size_t index = 0; index < m_crowdX.size(); ++index) {
            const PlanePoint place = m_places[m_shuffled[index % count]];
            m_crowdX[index] = place.x;
            m_crowdY[index] = place.y;
        }
        inRuns(count, 2048, job, {},
               [&](std::size_t first, std::size_t end) { move(first, end, repulsion, pace); });
        m_places.swap(m_next);
        ++m_steps;
    }

private:
    /// So many random points push each point at each step.
    static constexpr std::size_t strangers = 64;
    /// Keeps a group without links to the rest from drifting off, which would shrink the map.
    static constexpr float gravity = 0.001F;
    /// Bounds the push between points that nearly coincide.
    static constexpr float softness = 0.1F;

    /// Adam, with one scale for both axes so that it favours no direction.
    struct Motion
    {
        PlanePoint mean;
        float square = 0;

        PlanePoint follow(PlanePoint force)
        {
            mean = {.x = (mean.x + force.x) / 2, .y = (mean.y + force.y) / 2};
            square = (0.9F * square) + (0.1F * ((force.x * force.x) + (force.y * force.y) + 1e-4F));
            const float size = std::sqrt(square);
            return {.x = mean.x / size, .y = mean.y / size};
        }
    };

    APN_VECTORISED void move(std::size_t first, std::size_t end, float repulsion, float pace)
    {
        const std::size_t count = m_places.size();
        for (std::size_t row = first; row < end; ++row) {
            const PlanePoint place = m_places[row];
            const PlanePoint pull = pullOn(row);
            const PlanePoint push = pushOn(place, scrambledKey((m_steps * count) + row) % count);
            const PlanePoint force{.x = pull.x + (repulsion * push.x) - (gravity * place.x),
                                   .y = pull.y + (repulsion * push.y) - (gravity * place.y)};
            const PlanePoint move = m_motions[row].follow(force);
            m_next[row] = {.x = place.x + (pace * move.x), .y = place.y + (pace * move.y)};
        }
    }

    PlanePoint pullOn(std::size_t row) const
    {
        PlanePoint sum;
        for (const MapLinks::Link& link : m_links.from(row)) {
            const float x = m_places[link.row].x - m_places[row].x;
            const float y = m_places[link.row].y - m_places[row].y;
            const float factor = link.strength / (1 + (x * x) + (y * y));
            sum = {.x = sum.x + (factor * x), .y = sum.y + (factor * y)};
        }
        return sum;
    }

    /// The mean push of a stretch of the crowd.
    PlanePoint pushOn(PlanePoint place, std::size_t first) const
    {
        // Separate sums let the compiler use vector instructions.
        constexpr std::size_t lanes = 16;
        std::array<float, lanes> sumX{};
        std::array<float, lanes> sumY{};
        for (std::size_t index = first; index < first + strangers; index += lanes) {
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                const float x = place.x - m_crowdX[index + lane];
                const float y = place.y - m_crowdY[index + lane];
                const float square = (x * x) + (y * y);
                const float factor = 1 / ((softness + square) * (1 + square));
                sumX[lane] += factor * x;
                sumY[lane] += factor * y;
            }
        }
        return {.x = sumOfLanes(sumX) / strangers, .y = sumOfLanes(sumY) / strangers};
    }

    MapLinks m_links;
    std::vector<PlanePoint> m_places;
    std::vector<PlanePoint> m_next;
    std::vector<Motion> m_motions;
    /// The crowd is the places in this order, with the first few again at the end. So any stretch of it is a
    /// random sample that lies together in memory.
    std::vector<std::uint32_t> m_shuffled;
    std::vector<float> m_crowdX;
    std::vector<float> m_crowdY;
    std::uint64_t m_steps = 0;
};

std::vector<PlanePoint> startOfMap(const Embeddings& rows, const Job& job)
{
    constexpr float spread = 5;
    std::vector<PlanePoint> places = principalPlane(rows, job);
    // Nothing would part equal rows that started in one place.
    std::uint64_t key = 0;
    const auto jitter = [&] { return static_cast<float>(scrambledKey(key++) % 65536) / 655360; };
    for (PlanePoint& place : places) {
        place = {.x = (spread * place.x) + jitter(), .y = (spread * place.y) + jitter()};
    }
    return places;
}

std::vector<Point> inUnitSquare(const std::vector<PlanePoint>& places)
{
    const auto [left, right] = std::ranges::minmax(places, {}, &PlanePoint::x);
    const auto [top, bottom] = std::ranges::minmax(places, {}, &PlanePoint::y);
    const double width = double{right.x} - left.x;
    const double height = double{bottom.y} - top.y;
    const double side = std::max({width, height, 1e-9});
    std::vector<Point> points(places.size());
    std::ranges::transform(places, points.begin(), [&](PlanePoint place) {
        return Point{.x = (double{place.x} - left.x + ((side - width) / 2)) / side,
                     .y = (double{place.y} - top.y + ((side - height) / 2)) / side};
    });
    return points;
}

} // namespace

std::vector<Point> project(const Embeddings& rows, const Job& job)
{
    if (rows.size() < 2) {
        return std::vector(rows.size(), Point{.x = 0.5, .y = 0.5});
    }
    constexpr std::size_t degree = 15;
    constexpr std::int64_t steps = 500;
    // This is several times UMAP's repulsion. It keeps more neighbours, and leaves less of the map empty.
    const float fullRepulsion = std::min(static_cast<float>(rows.size()) / 5, 200.0F);
    MapLinks links = MapLinks::of(rows, neighbourGraph(rows, degree, job), job);
    MapLayout layout(std::move(links), startOfMap(rows, job));
    for (std::int64_t step = 0; step < steps; ++step) {
        job.advance({.stage = "Laying out the map", .done = step, .total = steps});
        const float done = static_cast<float>(step) / steps;
        // While the repulsion is weak, groups gather and can pass through each other.
        const float repulsion = fullRepulsion * std::pow(0.1F, std::max(1 - (2 * done), 0.0F));
        layout.step(repulsion, 1 - done, job);
    }
    return inUnitSquare(layout.places());
}

} // namespace apn

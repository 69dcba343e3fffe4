#include "core/embeddings/sketch_edges.h"

#include "core/embeddings/vectorised.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

constexpr std::size_t edgeDirections = 8;
constexpr std::size_t edgeZones = 4; ///< along each side

/// By column, row of zones or zone, and then by direction.
template <std::size_t Count>
using EdgeSums = std::array<std::array<float, edgeDirections>, Count>;

/// The share of each row or column of cells in each zone. They overlap, so that an edge moves between them
/// gradually.
constexpr auto edgeZoneShares = [] {
    constexpr float firstCentre = 5;
    constexpr float spacing = 7;
    std::array<std::array<float, edgeZones>, sketchSide> shares{};
    for (std::size_t cell = 0; cell < sketchSide; ++cell) {
        for (std::size_t zone = 0; zone < edgeZones; ++zone) {
            const float away =
                ((static_cast<float>(cell) - firstCentre) / spacing) - static_cast<float>(zone);
            shares[cell][zone] = std::max(0.0F, 1 - std::max(away, -away));
        }
    }
    return shares;
}();

/// Splits the slope at each inner cell of a row between the nearest axis and the nearest diagonal.
EdgeSums<edgeZones> edgesOfRow(const Sketch& sketch, std::size_t y)
{
    EdgeSums<edgeZones> zones{};
    for (std::size_t x = 1; x + 1 < sketchSide; ++x) {
        const std::size_t cell = (y * sketchSide) + x;
        const int across = sketch[cell + 1] - sketch[cell - 1];
        const int down = sketch[cell + sketchSide] - sketch[cell - sketchSide];
        const int wide = std::abs(across);
        const int tall = std::abs(down);
        const std::size_t left = across < 0 ? 1 : 0;
        const std::size_t up = down < 0 ? 1 : 0;
        // The root keeps one strong outline from hiding the rest.
        const float weight = 1 / std::sqrt(static_cast<float>(wide + tall + 2));
        const float straight = weight * static_cast<float>(std::abs(wide - tall));
        const float slanted = weight * 1.4F * static_cast<float>(std::min(wide, tall));
        const std::size_t axis = wide > tall ? left : 2 + up;
        for (std::size_t zone = 0; zone < edgeZones; ++zone) {
            zones[zone][axis] += straight * edgeZoneShares[x][zone];
            zones[zone][4 + (2 * up) + left] += slanted * edgeZoneShares[x][zone];
        }
    }
    return zones;
}

} // namespace

APN_VECTORISED std::array<float, 128> edgeDirectionsOf(const Sketch& sketch)
{
    constexpr std::size_t zones = edgeZones * edgeZones;
    std::array<float, zones * edgeDirections> values{};
    for (std::size_t y = 1; y + 1 < sketchSide; ++y) {
        const EdgeSums<edgeZones> row = edgesOfRow(sketch, y);
        for (std::size_t zone = 0; zone < zones; ++zone) {
            const float share = edgeZoneShares[y][zone / edgeZones];
            for (std::size_t direction = 0; direction < edgeDirections; ++direction) {
                values[(zone * edgeDirections) + direction] += share * row[zone % edgeZones][direction];
            }
        }
    }
    std::array<float, zones> ofZone{};
    std::array<float, edgeDirections> ofDirection{};
    float mean = 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = std::sqrt(values[index]);
        ofZone[index / edgeDirections] += values[index] / edgeDirections;
        ofDirection[index % edgeDirections] += values[index] / zones;
        mean += values[index] / values.size();
    }
    // Many photographs share a busy middle or level lines, so most of that is taken off.
    constexpr float taken = 0.7F;
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] -=
            mean +
            (taken * (ofZone[index / edgeDirections] + ofDirection[index % edgeDirections] - (2 * mean)));
    }
    return values;
}

APN_VECTORISED bool isPlainSketch(const Sketch& sketch)
{
    constexpr int noise = 3; // what rounding the greys can give
    constexpr int fewestCorners = 4;
    constexpr std::size_t side = sketchSide - 1;
    // This difference is 0 on gradients and lines. On a box, it is one row times one column.
    std::array<int, side * side> twists{};
    for (std::size_t y = 0; y < side; ++y) {
        for (std::size_t x = 0; x < side; ++x) {
            const std::size_t cell = (y * sketchSide) + x;
            twists[(y * side) + x] =
                sketch[cell] - sketch[cell + 1] - sketch[cell + sketchSide] + sketch[cell + sketchSide + 1];
        }
    }
    const auto peak = static_cast<std::size_t>(
        std::ranges::max_element(twists, {}, [](int twist) { return std::abs(twist); }) - twists.begin());
    int corners = 0;
    for (std::size_t y = 0; y < side && corners < fewestCorners; ++y) {
        for (std::size_t x = 0; x < side; ++x) {
            const int box = twists[(y * side) + (peak % side)] * twists[peak - (peak % side) + x];
            corners += static_cast<int>(std::abs((twists[(y * side) + x] * twists[peak]) - box) >
                                        noise * std::abs(twists[peak]));
        }
    }
    return corners < fewestCorners;
}

} // namespace apn

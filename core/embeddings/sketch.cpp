#include "core/embeddings/sketch.h"

#include <algorithm>

namespace apn {
namespace {

constexpr std::uint32_t wholeTap = 64;

/// A row or column of pixels, which is shared between the two nearest cells. With plain averages of cells,
/// fine patterns would give other greys once a crop has moved the cells' borders.
struct SketchTap
{
    int pixel = 0;
    std::size_t cell = 0;
    std::uint32_t toNext = 0; ///< of wholeTap
};

/// A long side is sampled, and a short one has each pixel several times.
std::vector<SketchTap> sketchTaps(std::int64_t side)
{
    constexpr std::int64_t fewest = 128;
    constexpr std::int64_t most = 512;
    constexpr std::int64_t cells = sketchSide;
    constexpr std::int64_t whole = wholeTap;
    const std::int64_t count = std::min(side * ((fewest + side - 1) / side), most);
    std::vector<SketchTap> taps;
    for (std::int64_t halves = 1; halves < 2 * count; halves += 2) {
        const std::int64_t place = std::clamp<std::int64_t>(
            (((halves * cells * whole) + count) / (2 * count)) - (whole / 2), 0, (cells - 1) * whole);
        const std::int64_t cell = std::min(place / whole, cells - 2);
        taps.push_back({.pixel = static_cast<int>(halves * side / (2 * count)),
                        .cell = static_cast<std::size_t>(cell),
                        .toNext = static_cast<std::uint32_t>(place - (cell * whole))});
    }
    return taps;
}

std::array<std::uint64_t, sketchSide> weightsOfCells(const std::vector<SketchTap>& taps)
{
    std::array<std::uint64_t, sketchSide> weights{};
    for (const SketchTap& tap : taps) {
        weights[tap.cell] += wholeTap - tap.toNext;
        weights[tap.cell + 1] += tap.toNext;
    }
    return weights;
}

} // namespace

Sketch sketchOf(const RgbImage& photo)
{
    Sketch sketch{};
    if (photo.pixels.empty()) {
        return sketch;
    }
    const std::vector<SketchTap> rows = sketchTaps(photo.size.height);
    const std::vector<SketchTap> columns = sketchTaps(photo.size.width);
    // Whole numbers, so that every machine gives the same bytes.
    // Whole rows come first, since vector instructions can take their bytes as they lie.
    const std::size_t rowBytes = photo.offset(0, 1);
    std::vector<std::uint32_t> bands(sketchSide * rowBytes);
    for (const SketchTap& row : rows) {
        const std::uint8_t* line = &photo.pixels[photo.offset(0, row.pixel)];
        std::uint32_t* upper = &bands[row.cell * rowBytes];
        std::uint32_t* lower = upper + rowBytes;
        const auto toLower = static_cast<std::uint16_t>(row.toNext);
        const auto toUpper = static_cast<std::uint16_t>(wholeTap - row.toNext);
#pragma omp simd
        for (std::size_t index = 0; index < rowBytes; ++index) {
            const std::uint16_t value = line[index];
            upper[index] += static_cast<std::uint16_t>(value * toUpper);
            lower[index] += static_cast<std::uint16_t>(value * toLower);
        }
    }
    const auto rowWeights = weightsOfCells(rows);
    const auto columnWeights = weightsOfCells(columns);
    for (std::size_t y = 0; y < sketchSide; ++y) {
        std::array<std::uint64_t, sketchSide> sums{};
        for (const SketchTap& column : columns) {
            const std::uint32_t* pixel = &bands[(y * rowBytes) + photo.offset(column.pixel, 0)];
            // JPEG's luma, in 256ths, which is what compression keeps best.
            const std::uint64_t band = (77U * pixel[0]) + (150U * pixel[1]) + (29U * pixel[2]);
            sums[column.cell] += band * (wholeTap - column.toNext);
            sums[column.cell + 1] += band * column.toNext;
        }
        for (std::size_t x = 0; x < sketchSide; ++x) {
            const std::uint64_t weight = 256 * rowWeights[y] * columnWeights[x];
            sketch[(y * sketchSide) + x] = static_cast<std::uint8_t>((sums[x] + (weight / 2)) / weight);
        }
    }
    return sketch;
}

} // namespace apn

#include "core/embeddings/sketch_fit.h"

#include "core/embeddings/vectorised.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

/// A number for each cell of a sketch.
using GreyPlane = std::array<float, sketchSide * sketchSide>;

constexpr float middleCell = (sketchSide - 1) / 2.0F;

/// From −1 to 1.
constexpr auto cellsFromMiddle = [] {
    std::array<float, sketchSide> places{};
    for (std::size_t cell = 0; cell < sketchSide; ++cell) {
        places[cell] = (static_cast<float>(cell) / middleCell) - 1;
    }
    return places;
}();

/// Where the second sketch has the first one's rows, or its columns.
struct SketchAxis
{
    float shift = 0;   ///< of the middle, in cells
    float stretch = 0; ///< how much further the last cell moves

    static float fromMiddle(std::size_t cell) { return cellsFromMiddle[cell]; }
    float at(std::size_t cell) const
    {
        return static_cast<float>(static_cast<int>(cell)) + shift + (stretch * fromMiddle(cell));
    }
    float largestMove() const { return std::abs(shift) + std::abs(stretch); }

    SketchAxis inverse() const
    {
        const float scale = 1 + (stretch / middleCell);
        return {.shift = -shift / scale, .stretch = -stretch / scale};
    }

    /// 1 for the cells that are at least so far inside both sketches, and 0 for the rest.
    std::array<float, sketchSide> inside(float margin) const
    {
        std::array<float, sketchSide> flags{};
        for (std::size_t cell = 0; cell < sketchSide; ++cell) {
            const float out =
                std::max(std::abs(at(cell) - middleCell), middleCell * std::abs(fromMiddle(cell)));
            flags[cell] = out <= middleCell - margin ? 1 : 0;
        }
        return flags;
    }
};

struct SketchWarp
{
    SketchAxis x;
    SketchAxis y;
};

APN_VECTORISED float sumOverPlanes(const GreyPlane& first, const GreyPlane& second)
{
    std::array<float, sketchSide> columns{}; // which the compiler can add side by side
    for (std::size_t row = 0; row < first.size(); row += sketchSide) {
#pragma GCC unroll 32
        for (std::size_t x = 0; x < sketchSide; ++x) {
            columns[x] += first[row + x] * second[row + x];
        }
    }
    return sumOfLanes(columns);
}

APN_VECTORISED GreyPlane planeOf(const Sketch& sketch)
{
    GreyPlane plane;
    for (std::size_t cell = 0; cell < plane.size(); ++cell) {
        plane[cell] = sketch[cell];
    }
    return plane;
}

/// The rows that one row is mixed from.
struct RowMix
{
    int first = 0;
    std::array<float, 5> weights{};
};

using RowMixes = std::array<RowMix, sketchSide>;

/// Mixes rows, and turns the result on its side, so that a second call does the columns.
APN_VECTORISED GreyPlane mixedAndTurned(const GreyPlane& plane, const RowMixes& mixes)
{
    GreyPlane mixed;
    for (std::size_t y = 0; y < sketchSide; ++y) {
        const std::array weights = mixes[y].weights;
        std::array<const float*, 5> rows{};
        for (int place = mixes[y].first; const float*& row : rows) {
            row = &plane[sketchSide * std::clamp<int>(place++, 0, sketchSide - 1)];
        }
#pragma omp simd
        for (std::size_t x = 0; x < sketchSide; ++x) {
            mixed[(y * sketchSide) + x] = (weights[0] * rows[0][x]) + (weights[1] * rows[1][x]) +
                                          (weights[2] * rows[2][x]) + (weights[3] * rows[3][x]) +
                                          (weights[4] * rows[4][x]);
        }
    }
    // Five perfect shuffles swap the bits of a cell's row with those of its column, in vector instructions.
    GreyPlane turned;
    GreyPlane* from = &mixed;
    GreyPlane* to = &turned;
    for (int shuffle = 0; shuffle < 5; ++shuffle, std::swap(from, to)) {
#pragma omp simd
        for (std::size_t cell = 0; cell < plane.size() / 2; ++cell) {
            (*to)[2 * cell] = (*from)[cell];
            (*to)[(2 * cell) + 1] = (*from)[cell + (plane.size() / 2)];
        }
    }
    return turned;
}

GreyPlane blurredPlane(const GreyPlane& plane)
{
    RowMixes mixes;
    for (int first = -2; RowMix& mix : mixes) {
        mix = {.first = first++, .weights = {1 / 9.0F, 2 / 9.0F, 3 / 9.0F, 2 / 9.0F, 1 / 9.0F}};
    }
    return mixedAndTurned(mixedAndTurned(plane, mixes), mixes);
}

/// With Catmull and Rom's cubic, since a straight line would blur some places more than others.
APN_VECTORISED RowMixes mixesAlong(const SketchAxis& axis)
{
    RowMixes mixes;
    for (std::size_t cell = 0; cell < sketchSide; ++cell) {
        const float whole = std::floor(axis.at(cell));
        const float t = axis.at(cell) - whole;
        const float u = 1 - t;
        mixes[cell] = {.first = static_cast<int>(whole) - 1,
                       .weights = {-t * u * u / 2, u + (t * u * (1 - (1.5F * t))),
                                   t + (t * u * (1 - (1.5F * u))), -t * t * u / 2}};
    }
    return mixes;
}

GreyPlane warpedPlane(const GreyPlane& plane, const SketchWarp& warp)
{
    return mixedAndTurned(mixedAndTurned(plane, mixesAlong(warp.y)), mixesAlong(warp.x));
}

/// The weights with which the first five planes add up most nearly to the last.
std::array<float, 5> leastSquaresOfPlanes(const std::array<GreyPlane, 6>& planes)
{
    std::array<std::array<float, 6>, 5> rows{};
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t column = 0; column < planes.size(); ++column) {
            rows[row][column] = column < row ? rows[column][row] : sumOverPlanes(planes[row], planes[column]);
        }
        rows[row][row] = (rows[row][row] * 1.001F) + 1; // so that there is always one answer
    }
    for (std::size_t pivot = 0; pivot < rows.size(); ++pivot) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const float factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
            std::ranges::transform(rows[row], rows[pivot], rows[row].begin(),
                                   [factor](float own, float other) { return own - (factor * other); });
        }
    }
    std::array<float, 5> weights{};
    for (std::size_t row = 0; row < rows.size(); ++row) {
        weights[row] = rows[row].back() / rows[row][row];
    }
    return weights;
}

/// Lucas and Kanade's steps, until one is shorter than `settled`. False if they lead beyond a light crop.
APN_VECTORISED bool alignPlanes(const GreyPlane& first, const GreyPlane& second, float settled,
                                SketchWarp& warp)
{
    constexpr int mostSteps = 8;
    constexpr float furthest = 5; // cells. A tenth off both sides moves the ends by 4
    std::array<GreyPlane, 6> planes{};
    for (int step = 0; step < mostSteps; ++step) {
        const GreyPlane moved = warpedPlane(second, warp);
        const auto rows = warp.y.inside(0.5F);
        const auto columns = warp.x.inside(0.5F);
        for (std::size_t y = 1; y + 1 < sketchSide; ++y) {
#pragma omp simd
            for (std::size_t x = 0; x < sketchSide; ++x) {
                const std::size_t cell = (y * sketchSide) + x;
                const float inside = rows[y] * columns[x];
                const auto slope = [&](std::size_t to) {
                    return inside *
                           (first[cell + to] - first[cell - to] + moved[cell + to] - moved[cell - to]) / 4;
                };
                planes[0][cell] = slope(1);
                planes[1][cell] = planes[0][cell] * SketchAxis::fromMiddle(x);
                planes[2][cell] = slope(sketchSide);
                planes[3][cell] = planes[2][cell] * SketchAxis::fromMiddle(y);
                planes[4][cell] = inside; // one may be lighter
                planes[5][cell] = inside * (first[cell] - moved[cell]);
            }
        }
        const std::array<float, 5> change = leastSquaresOfPlanes(planes);
        const SketchAxis across{.shift = change[0], .stretch = change[1]};
        const SketchAxis down{.shift = change[2], .stretch = change[3]};
        warp = {.x = {.shift = warp.x.shift + across.shift, .stretch = warp.x.stretch + across.stretch},
                .y = {.shift = warp.y.shift + down.shift, .stretch = warp.y.stretch + down.stretch}};
        if (std::max(warp.x.largestMove(), warp.y.largestMove()) > furthest) {
            return false;
        }
        if (std::max(across.largestMove(), down.largestMove()) < settled) {
            break;
        }
    }
    return true;
}

/// A plane where both sketches are, and 0 elsewhere.
struct SharedSketchPart
{
    GreyPlane greys{}; ///< less their mean
    /// What is left without gradients, and without upright and level lines such as a horizon.
    GreyPlane detail{};

    SharedSketchPart(const GreyPlane& plane, const SketchWarp& warp)
    {
        const auto rows = warp.y.inside(1.5F);
        const auto columns = warp.x.inside(1.5F);
        GreyPlane inside{};
        for (std::size_t cell = 0; cell + sketchSide + 1 < plane.size(); ++cell) {
            inside[cell] = rows[cell / sketchSide] * columns[cell % sketchSide];
            detail[cell] = inside[cell] * (plane[cell] - plane[cell + 1] - plane[cell + sketchSide] +
                                           plane[cell + sketchSide + 1]);
        }
        const float mean = sumOverPlanes(plane, inside) / sumOverPlanes(inside, inside);
        std::ranges::transform(plane, inside, greys.begin(),
                               [mean](float grey, float flag) { return flag * (grey - mean); });
    }
};

APN_VECTORISED float agreementOfPlanes(const GreyPlane& first, const GreyPlane& second,
                                       const SketchWarp& warp)
{
    constexpr float clear = 4;  // grey levels
    constexpr float doubt = 12; // a few cells can agree by chance
    SharedSketchPart own(first, warp);
    SharedSketchPart other(warpedPlane(second, warp), warp);
    // What resampling changes is less than the detail. Two smooth shapes, such as one digit in two hands,
    // differ by more.
    const float shared = sumOverPlanes(own.greys, other.greys);
    const float unexplained = sumOverPlanes(own.greys, own.greys) -
                              (shared * shared / (sumOverPlanes(other.greys, other.greys) + 1));
    if (unexplained > sumOverPlanes(own.detail, own.detail)) {
        return 0;
    }
    // Strong detail counts for little more than clear detail, or two dark birds would agree by their
    // outlines.
    for (GreyPlane* detail : {&own.detail, &other.detail}) {
        for (float& value : *detail) {
            value /= std::abs(value) + clear;
        }
    }
    return 2 * sumOverPlanes(own.detail, other.detail) /
           (sumOverPlanes(own.detail, own.detail) + sumOverPlanes(other.detail, other.detail) + doubt);
}

} // namespace

float fitOfSketches(const Sketch& first, const Sketch& second)
{
    const GreyPlane own = planeOf(first);
    const GreyPlane other = planeOf(second);
    SketchWarp warp;
    if (!alignPlanes(blurredPlane(own), blurredPlane(other), 0.25F, warp) ||
        !alignPlanes(own, other, 0.05F, warp)) {
        return 0;
    }
    // The closer crop has finer detail, so it is the one to be reduced.
    return warp.x.stretch + warp.y.stretch >= 0
               ? agreementOfPlanes(own, other, warp)
               : agreementOfPlanes(other, own, {.x = warp.x.inverse(), .y = warp.y.inverse()});
}

} // namespace apn

#include "core/base/heatmap.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

/// The two cell centres on either side of a position, and how far it is from the first to the second.
struct Between
{
    std::size_t before = 0;
    std::size_t after = 0;
    double share = 0;
};

Between between(double fraction, std::size_t count)
{
    const auto cells = static_cast<double>(count);
    const double position = std::clamp((fraction * cells) - 0.5, 0.0, cells - 1);
    const auto before = static_cast<std::size_t>(position);
    return {.before = before,
            .after = std::min(before + 1, count - 1),
            .share = position - static_cast<double>(before)};
}

std::size_t indexAt(double fraction, std::size_t count)
{
    const auto cells = static_cast<double>(count);
    return static_cast<std::size_t>(std::clamp(fraction * cells, 0.0, cells - 1));
}

} // namespace

double ValueRange::fraction(double value) const
{
    return high > low ? std::clamp((value - low) / (high - low), 0.0, 1.0) : 0.5;
}

ValueRange ValueRange::united(ValueRange other) const
{
    return {.low = std::min(low, other.low), .high = std::max(high, other.high)};
}

Cell Heatmap::peak() const
{
    const auto index =
        static_cast<std::size_t>(std::ranges::max_element(cells.values) - cells.values.begin());
    return {.row = index / cells.columns, .column = index % cells.columns};
}

ValueRange Heatmap::range() const
{
    const auto [low, high] = std::ranges::minmax(cells.values);
    return {.low = low, .high = high};
}

Point Heatmap::centreOf(Cell cell) const
{
    return {.x = (static_cast<double>(cell.column) + 0.5) / static_cast<double>(cells.columns),
            .y = (static_cast<double>(cell.row) + 0.5) / static_cast<double>(cells.rows)};
}

Cell Heatmap::cellAt(Point point) const
{
    return {.row = indexAt(point.y, cells.rows), .column = indexAt(point.x, cells.columns)};
}

double Heatmap::valueAt(Point point, Interpolation interpolation) const
{
    if (interpolation == Interpolation::Cells) {
        const Cell cell = cellAt(point);
        return cells.at(cell.row, cell.column);
    }
    const Between x = between(point.x, cells.columns);
    const Between y = between(point.y, cells.rows);
    const auto along = [&](std::size_t row) {
        return std::lerp(cells.at(row, x.before), cells.at(row, x.after), x.share);
    };
    return std::lerp(along(y.before), along(y.after), y.share);
}

} // namespace apn

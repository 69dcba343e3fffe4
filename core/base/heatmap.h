#pragma once

#include "core/base/array.h"
#include "core/base/image.h"

#include <cstdint>

namespace apn {

struct Cell
{
    std::size_t row = 0;
    std::size_t column = 0;

    bool operator==(const Cell&) const = default;
};

enum class Interpolation : std::uint8_t {
    Smooth, ///< bilinear between cell centres, level from the outer centres to the edge
    Cells,  ///< each cell's own value
};

/// The values that a colour scale spans.
struct ValueRange
{
    double low = 0;
    double high = 1;

    /// Where `value` lies, from 0 to 1. A range with no extent puts everything in the middle.
    double fraction(double value) const;
    ValueRange united(ValueRange other) const;

    bool operator==(const ValueRange&) const = default;
};

/// One attribute's confidences, 0 to 1, on a grid that covers the crop exactly. Points are fractions of the
/// crop, 0 to 1 from its top left corner.
struct Heatmap
{
    Matrix cells;

    /// The highest cell; the first, in reading order, of equals.
    Cell peak() const;
    ValueRange range() const;
    Point centreOf(Cell cell) const;
    Cell cellAt(Point point) const;
    double valueAt(Point point, Interpolation interpolation) const;
};

} // namespace apn

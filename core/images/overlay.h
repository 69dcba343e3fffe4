#pragma once

#include "core/base/heatmap.h"

#include <array>
#include <vector>

namespace apn {

enum class ColourMap : std::uint8_t {
    Viridis,
    Inferno,
    Magma,
    Cividis,
    Turbo,
    Spotlight, ///< greys, which say how much of the photograph's own light is left
};

using Rgb = std::array<std::uint8_t, 3>;

/// The colour at `fraction`, from 0 to 1, of the scale.
Rgb colourAt(ColourMap map, double fraction);

/// A square picture of the crop's area. Values are upsampled first and coloured after, so that every pixel
/// has a colour of the scale. Its side is a multiple of a square grid's, which keeps cell edges on pixel
/// edges.
RgbImage colourHeatmap(const Heatmap& map, ValueRange range, ColourMap colours, Interpolation interpolation);

/// The borders of the area in which the map is in the top quarter of its own range, as closed polygons in
/// fractions of the crop. A flat map has none.
std::vector<std::vector<Point>> peakOutlines(const Heatmap& map, Interpolation interpolation);

/// The lowest value inside peakOutlines().
double outlineLevel(const Heatmap& map);

} // namespace apn

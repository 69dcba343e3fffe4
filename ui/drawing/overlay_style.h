#pragma once

#include "core/images/overlay.h"

namespace apn {

enum class HeatmapScale : std::uint8_t {
    Shared, ///< one colour means one value in every map that is shown
    PerMap, ///< each map is stretched from its own lowest value to its own peak
};

struct OverlayStyle
{
    double opacity = 0.55;
    ColourMap colours = ColourMap::Spotlight;
    Interpolation interpolation = Interpolation::Smooth;
    HeatmapScale scale = HeatmapScale::Shared;

    /// With which its pictures are drawn. Dimming needs more of it than colouring does, to show as clearly.
    double strength() const { return colours == ColourMap::Spotlight ? opacity * (2 - opacity) : opacity; }

    bool operator==(const OverlayStyle&) const = default;
};

} // namespace apn

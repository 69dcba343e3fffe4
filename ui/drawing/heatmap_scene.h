#pragma once

#include "core/explain/explanation.h"
#include "ui/drawing/overlay_style.h"

#include <QImage>
#include <QPainterPath>

#include <optional>

namespace apn {

/// One attribute's heatmap, ready to draw. Pictures cover the crop, and geometry is in fractions of it.
struct HeatmapLayer
{
    std::size_t attribute = 0;
    std::size_t rank = 0; ///< from 0
    Heatmap map;
    double confidence = 0;
    ValueRange range; ///< what its colours span
    QImage colours;
    QPainterPath outline;
    QPointF peak;
};

/// The heatmaps of an explanation in one style. Building it takes milliseconds; drawing it takes less.
struct HeatmapScene
{
    OverlayStyle style;
    QRectF crop; ///< in the photograph's pixels
    std::vector<HeatmapLayer> top;
    std::optional<HeatmapLayer> selected;
    ValueRange sharedRange; ///< of the top and the selected maps
};

/// `sharedRange` is what its colours span, unless the style scales each map to itself.
HeatmapLayer makeHeatmapLayer(const Explanation& explanation, std::size_t attribute,
                              const OverlayStyle& style, ValueRange sharedRange);

/// The same for a map that is no part of an explanation.
HeatmapLayer makeHeatmapLayer(const Heatmap& map, const OverlayStyle& style, ValueRange range);

/// Where the network's crop lies, in the photograph's pixels.
QRectF cropRect(const CropGeometry& crop);

HeatmapScene makeHeatmapScene(const Explanation& explanation, std::optional<std::size_t> selectedAttribute,
                              const OverlayStyle& style);

} // namespace apn

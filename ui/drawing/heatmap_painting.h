#pragma once

#include "ui/drawing/heatmap_scene.h"

class QPainter;

namespace apn {

// `crop` is where the network's crop lies in the painter's coordinates. Marks and text keep their size at any
// zoom.

/// What a spotlight dims towards. On black, a black feather would not stand out.
inline constexpr QColor spotlightVeil(100, 100, 100);

/// Darkens the part of `photo` that the network did not see.
void paintUnseenArea(QPainter& painter, const QRectF& photo, const QRectF& crop);

/// A map's colours alone.
void paintOverlay(QPainter& painter, const QRectF& crop, const HeatmapLayer& layer,
                  const OverlayStyle& style);

/// It is open in the middle, so that the peak shows. `scale` is 1 for the screen.
void paintPeakCross(QPainter& painter, const QPointF& peak, double scale = 1);

/// One map in the style's colours, with its peak marked.
void paintHeatmap(QPainter& painter, const QRectF& crop, const HeatmapLayer& layer,
                  const OverlayStyle& style);

/// With a spotlight, dims what none of the maps lights.
void paintSharedLight(QPainter& painter, const QRectF& crop, std::span<const HeatmapLayer> layers,
                      const OverlayStyle& style);

/// Outlines each map's strongest area in its rank's colour, and puts its number beside the part with the
/// peak, within `bounds`. The painter's font sets the size of the marks.
void paintOutlines(QPainter& painter, const QRectF& crop, std::span<const HeatmapLayer> layers,
                   const QRectF& bounds);

/// Shows where the pointer is while it is over another view of the same crop.
void paintPointerRing(QPainter& painter, const QPointF& centre);

/// The rank's number, from 1, on its colour.
void paintRankBadge(QPainter& painter, const QPointF& centre, std::size_t rank);
/// The badge's height in this font. Badges of more than one digit are wider.
double badgeSize(const QFont& font);

} // namespace apn

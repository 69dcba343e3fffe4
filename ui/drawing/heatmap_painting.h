#pragma once

#include "ui/drawing/heatmap_scene.h"

class QPainter;

namespace apn {

// `crop` is where the network's crop lies in the painter's coordinates. Marks and text keep their size at any
// zoom.

/// Darkens the part of `photo` that the network did not see.
void paintUnseenArea(QPainter& painter, const QRectF& photo, const QRectF& crop);

/// A map's colours alone.
void paintOverlay(QPainter& painter, const QRectF& crop, const HeatmapLayer& layer,
                  const OverlayStyle& style);

/// `scale` is 1 for the screen.
void paintPeakCross(QPainter& painter, const QPointF& peak, double scale = 1);

/// One map in the style's colours, with its peak marked.
void paintHeatmap(QPainter& painter, const QRectF& crop, const HeatmapLayer& layer,
                  const OverlayStyle& style);

/// Several maps at once: each one's strongest area outlined and tinted in its rank's colour, and its peak
/// numbered.
void paintTogether(QPainter& painter, const QRectF& crop, std::span<const HeatmapLayer> layers,
                   const OverlayStyle& style);

/// Shows where the pointer is while it is over another view of the same crop.
void paintPointerRing(QPainter& painter, const QPointF& centre);

/// The rank's number, from 1, on its colour.
void paintRankBadge(QPainter& painter, const QPointF& centre, std::size_t rank);
/// The badge's height in this font. Badges of more than one digit are wider.
double badgeSize(const QFont& font);

} // namespace apn

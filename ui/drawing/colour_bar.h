#pragma once

#include "ui/drawing/overlay_style.h"

#include <QFont>
#include <QRectF>

class QPainter;

namespace apn {

/// The heatmaps' scale, with its labels to the right or below, in the painter's font and pen colour. With
/// per-map scaling it has words in place of numbers. Nothing leaves the area.
void paintColourBar(QPainter& painter, const QRectF& area, Qt::Orientation orientation,
                    const OverlayStyle& style, ValueRange range);

/// Across the bar, with its labels.
double colourBarDepth(const QFont& font, Qt::Orientation orientation);

} // namespace apn

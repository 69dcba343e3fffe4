#include "ui/drawing/heatmap_painting.h"

#include "ui/drawing/colours.h"

#include <QPainter>
#include <QPainterStateGuard>

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

constexpr QColor halo(0, 0, 0, 170); // keeps light marks visible on a light photograph

QTransform cropToView(const QRectF& crop)
{
    return {crop.width(), 0, 0, crop.height(), crop.left(), crop.top()};
}

/// The nearest square that touches nothing that is taken, or else the one on the point itself.
QRectF freePlaceNear(const QPointF& point, double side, const QList<QPainterPath>& taken,
                     const QRectF& bounds)
{
    constexpr int directions = 12;
    constexpr int rings = 40;
    QRectF place(0, 0, side, side);
    for (int ring = 2; ring < rings; ++ring) {
        for (int direction = 0; direction < directions; ++direction) {
            place.moveCenter(point +
                             QLineF::fromPolar(ring * side / 2, 90 + (direction * 360.0 / directions)).p2());
            if (bounds.contains(place) && std::ranges::none_of(taken, [&](const QPainterPath& area) {
                    return area.intersects(place);
                })) {
                return place;
            }
        }
    }
    place.moveCenter(point);
    return place;
}

} // namespace

void paintUnseenArea(QPainter& painter, const QRectF& photo, const QRectF& crop)
{
    QPainterPath unseen;
    unseen.addRect(photo);
    unseen.addRect(crop & photo);
    painter.fillPath(unseen, QColor(0, 0, 0, 140));
}

void paintOverlay(QPainter& painter, const QRectF& crop, const HeatmapLayer& layer, const OverlayStyle& style)
{
    const QPainterStateGuard guard(&painter);
    painter.setRenderHint(QPainter::SmoothPixmapTransform, style.interpolation == Interpolation::Smooth);
    painter.setOpacity(style.strength());
    if (style.colours != ColourMap::Spotlight) {
        painter.drawImage(crop, layer.colours);
        return;
    }
    QImage darkness = layer.colours.convertToFormat(QImage::Format_RGB32);
    darkness.invertPixels();
    QImage veil(darkness.size(), QImage::Format_ARGB32_Premultiplied);
    veil.fill(spotlightVeil);
    veil.setAlphaChannel(darkness);
    painter.drawImage(crop, veil);
}

void paintPeakCross(QPainter& painter, const QPointF& peak, double scale)
{
    const QPainterStateGuard guard(&painter);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : {QPen(halo, 2.6 * scale), QPen(Qt::white, 1.4 * scale)}) {
        painter.setPen(pen);
        for (const QPointF arm : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)}) {
            painter.drawLine(peak + (6 * scale * arm), peak + (10 * scale * arm));
        }
    }
}

void paintHeatmap(QPainter& painter, const QRectF& crop, const HeatmapLayer& layer, const OverlayStyle& style)
{
    paintOverlay(painter, crop, layer, style);
    paintPeakCross(painter, cropToView(crop).map(layer.peak));
}

void paintSharedLight(QPainter& painter, const QRectF& crop, std::span<const HeatmapLayer> layers,
                      const OverlayStyle& style)
{
    if (style.colours != ColourMap::Spotlight || layers.empty()) {
        return;
    }
    HeatmapLayer light{.colours = layers.front().colours.convertToFormat(QImage::Format_RGB32)};
    QPainter joining(&light.colours);
    joining.setCompositionMode(QPainter::CompositionMode_Lighten);
    for (const HeatmapLayer& layer : layers.subspan(1)) {
        joining.drawImage(0, 0, layer.colours);
    }
    joining.end();
    // Less than a single map does, since this is also where the user looks at the photograph.
    OverlayStyle gentle = style;
    gentle.opacity *= 0.4;
    paintOverlay(painter, crop, light, gentle);
}

void paintOutlines(QPainter& painter, const QRectF& crop, std::span<const HeatmapLayer> layers,
                   const QRectF& bounds)
{
    const QPainterStateGuard guard(&painter);
    painter.setRenderHint(QPainter::Antialiasing);
    const QTransform toView = cropToView(crop);
    const double size = badgeSize(painter.font());
    const double width = size / 12;
    QList<QPainterPath> taken;
    for (const HeatmapLayer& layer : layers) {
        painter.strokePath(taken.emplace_back(toView.map(layer.outline)),
                           QPen(halo, 1.6 * width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    }
    // The areas often overlap, so the dashed lines go over the solid one.
    for (qsizetype index = 0; const HeatmapLayer& layer : layers) {
        const SeriesStyle series = rankStyle(layer.rank);
        painter.strokePath(taken[index++],
                           QPen(series.colour, width, series.dash, Qt::FlatCap, Qt::RoundJoin));
    }
    for (const HeatmapLayer& layer : layers) {
        const QPointF peak = toView.map(layer.peak);
        const QRectF badge = freePlaceNear(peak, size, taken, bounds);
        taken.emplace_back().addEllipse(badge.adjusted(-width, -width, width, width));
        // A thread leads from the number to the border of its own area.
        const QPainterPath own = toView.map(layer.outline);
        QLineF thread(badge.center(), peak);
        constexpr int steps = 64;
        for (int step = 0; step < steps; ++step) {
            if (const QPointF at = thread.pointAt(static_cast<double>(step) / steps); own.contains(at)) {
                thread.setP2(at);
                break;
            }
        }
        painter.setPen(QPen(rankStyle(layer.rank).colour, width));
        painter.drawLine(thread);
        paintRankBadge(painter, badge.center(), layer.rank);
    }
}

void paintPointerRing(QPainter& painter, const QPointF& centre)
{
    const QPainterStateGuard guard(&painter);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(halo, 3.5), QPen(Qt::white, 1.5)}) {
        painter.setPen(pen);
        painter.drawEllipse(centre, 4, 4);
    }
}

double badgeSize(const QFont& font)
{
    return std::ceil(QFontMetricsF(font).height()) + 1;
}

void paintRankBadge(QPainter& painter, const QPointF& centre, std::size_t rank)
{
    const QPainterStateGuard guard(&painter);
    const QString number = QString::number(rank + 1);
    const double height = badgeSize(painter.font());
    QFont font = painter.font();
    font.setBold(true);
    QRectF shape(0, 0, std::max(height, QFontMetricsF(font).horizontalAdvance(number) + (height / 2)),
                 height);
    shape.moveCenter(centre);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(halo, 1));
    painter.setBrush(rankStyle(rank).colour);
    painter.drawRoundedRect(shape, height / 2, height / 2);
    painter.setFont(font);
    painter.setPen(Qt::black);
    painter.drawText(shape, Qt::AlignCenter, number);
}

} // namespace apn

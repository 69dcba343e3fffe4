#include "ui/drawing/heatmap_painting.h"

#include "ui/drawing/colours.h"

#include <QPainter>
#include <QPainterStateGuard>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace apn {
namespace {

constexpr QColor halo(0, 0, 0, 170); // keeps light marks visible on a light photograph

QTransform cropToView(const QRectF& crop)
{
    return {crop.width(), 0, 0, crop.height(), crop.left(), crop.top()};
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
    painter.setOpacity(style.opacity);
    painter.drawImage(crop, layer.colours);
}

void paintPeakCross(QPainter& painter, const QPointF& peak, double scale)
{
    const QPainterStateGuard guard(&painter);
    painter.setRenderHint(QPainter::Antialiasing);
    const double arm = 6 * scale;
    for (const QPen& pen : {QPen(QColor(0x22, 0x22, 0x22), 4 * scale), QPen(Qt::white, 2 * scale)}) {
        painter.setPen(pen);
        painter.drawLine(peak - QPointF(arm, 0), peak + QPointF(arm, 0));
        painter.drawLine(peak - QPointF(0, arm), peak + QPointF(0, arm));
    }
}

void paintHeatmap(QPainter& painter, const QRectF& crop, const HeatmapLayer& layer, const OverlayStyle& style)
{
    paintOverlay(painter, crop, layer, style);
    paintPeakCross(painter, cropToView(crop).map(layer.peak));
}

void paintTogether(QPainter& painter, const QRectF& crop, std::span<const HeatmapLayer> layers,
                   const OverlayStyle& style)
{
    const QPainterStateGuard guard(&painter);
    painter.setRenderHint(QPainter::Antialiasing);
    const QTransform toView = cropToView(crop);
    // The areas often overlap, so each tint is thin, and the dashed lines go over the solid one.
    for (const HeatmapLayer& layer : layers | std::views::reverse) {
        QColor tint = rankStyle(layer.rank).colour;
        tint.setAlphaF(static_cast<float>(style.opacity) / 3);
        const QPainterPath outline = toView.map(layer.outline);
        painter.fillPath(outline, tint);
        painter.strokePath(outline, QPen(halo, 4, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    }
    for (const HeatmapLayer& layer : layers) {
        const SeriesStyle series = rankStyle(layer.rank);
        painter.strokePath(toView.map(layer.outline),
                           QPen(series.colour, 2.5, series.dash, Qt::FlatCap, Qt::RoundJoin));
    }
    // Peaks in one cell get their badges in a row that is centred on it.
    for (auto layer = layers.begin(); layer != layers.end(); ++layer) {
        const auto sharing =
            static_cast<double>(std::ranges::count(layers, layer->peak, &HeatmapLayer::peak));
        const auto place =
            static_cast<double>(std::ranges::count(layers.begin(), layer, layer->peak, &HeatmapLayer::peak));
        const double shift = (place - ((sharing - 1) / 2)) * (badgeSize(painter.font()) + 1);
        paintRankBadge(painter, toView.map(layer->peak) + QPointF(shift, 0), layer->rank);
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

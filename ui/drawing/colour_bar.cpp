#include "ui/drawing/colour_bar.h"

#include "ui/drawing/colours.h"
#include "ui/drawing/heatmap_painting.h"
#include "ui/drawing/number_text.h"

#include <QCoreApplication>
#include <QPainter>
#include <QPainterStateGuard>

#include <cmath>

namespace apn {
namespace {

// In line heights.
constexpr double thickness = 0.7;
constexpr double tickLength = 0.2;

/// Each with its place along the bar. `leastGap` is a share of the bar too.
QList<std::pair<double, QString>> labelsOf(const OverlayStyle& style, ValueRange range, double leastGap)
{
    if (style.scale == HeatmapScale::PerMap) {
        return {{0, QCoreApplication::translate("ColourBar", "low")},
                {1, QCoreApplication::translate("ColourBar", "peak")}};
    }
    // The finest round step whose labels do not touch.
    const double span = range.high - range.low;
    for (int power = -3; power <= 3 && span > 0; ++power) {
        for (const double digit : {1, 2, 5}) {
            const double step = digit * std::pow(10.0, power);
            const double first = std::ceil((range.low / step) - 1e-6);
            const auto count =
                static_cast<int>(std::min(std::floor((range.high / step) + 1e-6) - first + 1, 99.0));
            if (step < span * leastGap || count > 6 || count < 2) {
                continue;
            }
            QList<std::pair<double, QString>> labels;
            for (int tick = 0; tick < count; ++tick) {
                const double value = (first + tick) * step;
                labels.append(
                    {range.fraction(value), QString::number(value + 0.0, 'f', std::max(0, -power))});
            }
            return labels;
        }
    }
    return {{0, confidenceText(range.low)}, {1, confidenceText(range.high)}};
}

QSizeF labelSize(const QFont& font)
{
    const QFontMetricsF metrics(font);
    return {metrics.horizontalAdvance(QStringLiteral("0.000 ")), metrics.height()};
}

} // namespace

double colourBarDepth(const QFont& font, Qt::Orientation orientation)
{
    const QSizeF label = labelSize(font);
    return ((thickness + (2 * tickLength)) * label.height()) +
           (orientation == Qt::Vertical ? label.width() : label.height());
}

void paintColourBar(QPainter& painter, const QRectF& area, Qt::Orientation orientation,
                    const OverlayStyle& style, ValueRange range)
{
    const QPainterStateGuard guard(&painter);
    const bool upright = orientation == Qt::Vertical;
    const QSizeF label = labelSize(painter.font());
    const double line = label.height();
    const QRectF bar(area.topLeft(), upright ? QSizeF(thickness * line, area.height())
                                             : QSizeF(area.width(), thickness * line));
    QLinearGradient gradient(bar.bottomLeft(), upright ? bar.topLeft() : bar.bottomRight());
    constexpr int stops = 32;
    for (int stop = 0; stop <= stops; ++stop) {
        const double fraction = static_cast<double>(stop) / stops;
        const auto [red, green, blue] = colourAt(style.colours, fraction);
        const QColor colour(red, green, blue);
        gradient.setColorAt(fraction, style.colours == ColourMap::Spotlight
                                          ? mixed(spotlightVeil, Qt::white, colour.redF())
                                          : colour);
    }
    painter.fillRect(bar, gradient);

    const double pen = line / 18;
    painter.setPen(QPen(painter.pen().color(), pen, Qt::SolidLine, Qt::FlatCap));
    if (style.colours == ColourMap::Spotlight) { // its white end would be lost on paper
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(bar.adjusted(pen / 2, pen / 2, -pen / 2, -pen / 2));
    }
    const QPointF tick = upright ? QPointF(tickLength * line, 0) : QPointF(0, tickLength * line);
    const double leastGap = upright ? 1.6 * line / bar.height() : 1.3 * label.width() / bar.width();
    for (const auto& [fraction, text] : labelsOf(style, range, leastGap)) {
        const QPointF foot =
            upright
                ? QPointF(bar.right(), std::lerp(bar.bottom() - (pen / 2), bar.top() + (pen / 2), fraction))
                : QPointF(std::lerp(bar.left() + (pen / 2), bar.right() - (pen / 2), fraction), bar.bottom());
        painter.drawLine(foot, foot + tick);
        // A label near an end is shifted inwards.
        const QFontMetricsF metrics(painter.font());
        const double width = metrics.horizontalAdvance(text);
        QPointF corner = foot + (2 * tick);
        if (upright) {
            corner.setY(std::max(bar.top(), std::min(foot.y() - (line / 2), bar.bottom() - line)));
        } else {
            corner.setX(std::max(bar.left(), std::min(foot.x() - (width / 2), bar.right() - width)));
        }
        painter.drawText(corner + QPointF(0, metrics.ascent()), text);
    }
}

} // namespace apn

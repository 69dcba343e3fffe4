#include "ui/drawing/colour_bar.h"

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

QList<std::pair<double, QString>> labelsOf(const OverlayStyle& style, ValueRange range, bool withMiddle)
{
    if (style.scale == HeatmapScale::PerMap) {
        return {{0, QCoreApplication::translate("ColourBar", "low")},
                {1, QCoreApplication::translate("ColourBar", "peak")}};
    }
    QList<std::pair<double, QString>> labels;
    for (const double fraction : withMiddle ? QList{0.0, 0.5, 1.0} : QList{0.0, 1.0}) {
        labels.append({fraction, confidenceText(std::lerp(range.low, range.high, fraction))});
    }
    return labels;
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
        gradient.setColorAt(fraction, QColor(red, green, blue));
    }
    painter.fillRect(bar, gradient);

    const double pen = line / 18;
    painter.setPen(QPen(painter.pen().color(), pen, Qt::SolidLine, Qt::FlatCap));
    const QPointF tick = upright ? QPointF(tickLength * line, 0) : QPointF(0, tickLength * line);
    const bool roomy = upright ? bar.height() > 3.2 * line : bar.width() > 3.2 * label.width();
    for (const auto& [fraction, text] : labelsOf(style, range, roomy)) {
        const QPointF foot =
            upright
                ? QPointF(bar.right(), std::lerp(bar.bottom() - (pen / 2), bar.top() + (pen / 2), fraction))
                : QPointF(std::lerp(bar.left() + (pen / 2), bar.right() - (pen / 2), fraction), bar.bottom());
        painter.drawLine(foot, foot + tick);
        // The end labels are shifted inwards, by up to their own size.
        const QFontMetricsF metrics(painter.font());
        const QPointF shift = upright ? QPointF(0, (1 - fraction) * line)
                                      : QPointF(fraction * metrics.horizontalAdvance(text), 0);
        painter.drawText(foot + (2 * tick) - shift + QPointF(0, metrics.ascent()), text);
    }
}

} // namespace apn

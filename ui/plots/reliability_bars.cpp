#include "ui/plots/reliability_bars.h"

#include "core/stats/intervals.h"
#include "ui/drawing/colours.h"

namespace apn {

ReliabilityBars::ReliabilityBars(ThemedPlot* plot, const std::vector<ReliabilitySeries>& series)
    : QCPLayerable(plot, QStringLiteral("grid"))
    , m_plot(plot)
    , m_series(&series)
{
}

QColor ReliabilityBars::barColour(std::size_t series, const QPalette& palette)
{
    return mixed(palette.color(QPalette::Base), runStyle(series, palette).colour, 0.7F);
}

QColor ReliabilityBars::gapColour(const QPalette& palette)
{
    QColor colour = mixed(palette.color(QPalette::Base), rejectedColour(palette), 0.5F);
    colour.setAlphaF(0.65F);
    return colour;
}

QRectF ReliabilityBars::areaOf(const ReliabilityBin& bin, std::size_t series, double from, double to) const
{
    constexpr double margin = 0.06; // of the bin's width, on each side
    const auto xAt = [&](std::size_t part) {
        const double share = static_cast<double>(part) / static_cast<double>(m_series->size());
        return m_plot->xAxis->coordToPixel(
            std::lerp(bin.low, bin.high, std::lerp(margin, 1 - margin, share)));
    };
    return QRectF(QPointF(xAt(series), m_plot->yAxis->coordToPixel(from)),
                  QPointF(xAt(series + 1), m_plot->yAxis->coordToPixel(to)))
        .normalized();
}

void ReliabilityBars::drawBar(QPainter& painter, const ReliabilityBin& bin, std::size_t series) const
{
    const QPalette& palette = m_plot->palette();
    painter.fillRect(areaOf(bin, series, 0, bin.accuracy), barColour(series, palette));
    painter.setPen(QPen(rejectedColour(palette), m_plot->scaled(0.75)));
    painter.setBrush(gapColour(palette));
    painter.drawRect(areaOf(bin, series, bin.accuracy, bin.meanConfidence));

    const ValueRange interval = shareInterval(bin.accuracy, bin.count);
    const QRectF area = areaOf(bin, series, interval.low, interval.high);
    const double middle = area.center().x();
    const double cap = std::min(area.width() / 4, m_plot->scaled(3));
    painter.setPen(QPen(palette.color(QPalette::Text), m_plot->scaled(1), Qt::SolidLine, Qt::FlatCap));
    painter.drawLine(QLineF(middle, area.top(), middle, area.bottom()));
    for (const double end : {area.top(), area.bottom()}) {
        painter.drawLine(QLineF(middle - cap, end, middle + cap, end));
    }
}

void ReliabilityBars::drawCounts(QPainter& painter) const
{
    constexpr double ceiling = -0.04;
    const QPalette& palette = m_plot->palette();
    const QFontMetricsF metrics(m_plot->font());
    std::size_t most = 0;
    bool numbered = true;
    for (std::size_t series = 0; series < m_series->size(); ++series) {
        for (const ReliabilityBin& bin : (*m_series)[series].reliability.bins) {
            const QRectF band = areaOf(bin, series, floor, ceiling);
            most = std::max(most, bin.count);
            numbered = numbered && metrics.horizontalAdvance(QString::number(bin.count)) <= band.width() &&
                       metrics.capHeight() < band.height();
        }
    }
    painter.setFont(m_plot->font());
    painter.setPen(palette.color(QPalette::Text));
    for (std::size_t series = 0; series < m_series->size(); ++series) {
        for (const ReliabilityBin& bin : (*m_series)[series].reliability.bins) {
            const double share = static_cast<double>(bin.count) / static_cast<double>(most);
            painter.fillRect(areaOf(bin, series, floor, std::lerp(floor, ceiling, share)),
                             mixed(palette.color(QPalette::Base), runStyle(series, palette).colour, 0.35F));
        }
    }
    // Where the bars are too narrow for their numbers, the tallest gives the scale.
    for (std::size_t series = 0; series < m_series->size(); ++series) {
        for (const ReliabilityBin& bin : (*m_series)[series].reliability.bins) {
            if (numbered || bin.count == most) {
                most = numbered ? most : 0;
                const QString text = QString::number(bin.count);
                const double width = metrics.horizontalAdvance(text);
                const QPointF centre = areaOf(bin, series, floor, ceiling).center();
                painter.drawText(QPointF(std::min(centre.x() - (width / 2), clipRect().right() - width),
                                         centre.y() + (metrics.capHeight() / 2)),
                                 text);
            }
        }
    }
}

void ReliabilityBars::draw(QCPPainter* painter)
{
    for (std::size_t series = 0; series < m_series->size(); ++series) {
        for (const ReliabilityBin& bin : (*m_series)[series].reliability.bins) {
            drawBar(*painter, bin, series);
        }
    }
    drawCounts(*painter);
}

} // namespace apn

#include "ui/figures/reliability_plot.h"

#include "ui/figures/colours.h"
#include "ui/figures/number_text.h"

namespace apn {
namespace {

constexpr double headroom = 1.04;

} // namespace

ReliabilityPlot::ReliabilityPlot(QWidget* parent)
    : ThemedPlot(parent)
    , m_diagonal(new QCPItemStraightLine(this))
    , m_summary(addText())
{
    setAccessibleName(tr("Reliability diagram"));
    setInteraction(QCP::iRangeZoom);
    yAxis->setLabel(tr("Accuracy"));
    zoomToData(false);
    for (QCPAxis* axis : {xAxis, yAxis}) {
        const double top = axis->range().upper;
        connect(axis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this,
                [axis, top](const QCPRange& range) { axis->setRange(range.bounded(0, top)); });
    }
    m_diagonal->point1->setCoords(0, 0);
    m_diagonal->point2->setCoords(1, 1);
    m_summary->position->setType(QCPItemPosition::ptAxisRectRatio);
    m_summary->position->setCoords(0.03, 0.03);
    m_summary->setPositionAlignment(Qt::AlignLeft | Qt::AlignTop);
    m_summary->setTextAlignment(Qt::AlignLeft);
    restyle();
}

void ReliabilityPlot::setSeries(const std::vector<ReliabilitySeries>& series, Binning binning,
                                const QString& whenEmpty)
{
    m_series = series;
    QStringList lines;
    for (const auto& [name, reliability] : series) {
        const QString error = binning.equalCount ? tr("ACE %1").arg(confidenceText(reliability.meanGap))
                                                 : tr("ECE %1").arg(confidenceText(reliability.ece));
        if (reliability.count > 0 && series.size() > 1) {
            lines.append(tr("%1: %2, n = %3").arg(name, error, QString::number(reliability.count)));
        } else if (reliability.count > 0) {
            lines.append(tr("%1\n%2 bins, n = %3\naccuracy %4")
                             .arg(error)
                             .arg(binning.count)
                             .arg(reliability.count)
                             .arg(percentText(reliability.accuracy)));
        }
    }
    m_summary->setText(lines.join(u'\n'));
    m_diagonal->setVisible(!lines.isEmpty());
    setPlaceholder(lines.isEmpty() ? whenEmpty : QString());
    showLegend(series.size() > 1 && !lines.isEmpty(), Qt::AlignLeft | Qt::AlignBottom);
    restyle();
}

void ReliabilityPlot::zoomToData(bool close)
{
    QCPRange shown(0, 1);
    bool found = false;
    for (const ReliabilitySeries& series : m_series) {
        for (const ReliabilityBin& bin : series.reliability.bins) {
            const QCPRange around(bin.meanConfidence - 0.03, bin.meanConfidence + 0.03);
            shown = std::exchange(found, true) ? shown.expanded(around) : around;
        }
    }
    xAxis->setRange(close ? shown : QCPRange(0, 1));
    yAxis->setRange(0, headroom);
    replot(rpQueuedReplot);
}

double ReliabilityPlot::dotDiameter(std::size_t count) const
{
    constexpr double smallest = 4; // a bin of one image still shows
    constexpr double whole = 26;
    std::size_t total = 0;
    for (const ReliabilitySeries& series : m_series) {
        total += series.reliability.count;
    }
    return std::max(smallest, whole * std::sqrt(static_cast<double>(count) / static_cast<double>(total)));
}

void ReliabilityPlot::styleContent()
{
    m_diagonal->setPen(QPen(secondaryText(palette()), 1, Qt::DashLine));
    clearGraphs();
    for (std::size_t index = 0; index < m_series.size(); ++index) {
        const SeriesStyle style = index == 0 ? imageSetStyle(0, palette()) : unseenStyle();
        QCPGraph* line = addGraph();
        line->setPen(QPen(style.colour, 1.5, style.dash));
        line->setName(m_series[index].name);
        line->addToLegend();
        for (const ReliabilityBin& bin : m_series[index].reliability.bins) {
            line->addData(bin.meanConfidence, bin.accuracy);
            // A graph has one dot size, so each bin gets its own.
            QCPGraph* dot = addGraph();
            dot->addData(bin.meanConfidence, bin.accuracy);
            dot->setScatterStyle({QCPScatterStyle::ssCircle, palette().color(QPalette::Base), style.colour,
                                  dotDiameter(bin.count)});
        }
    }
}

std::optional<std::pair<std::size_t, ReliabilityBin>> ReliabilityPlot::binAt(const QPointF& position) const
{
    constexpr double slack = 4;
    const double confidence = xAxis->pixelToCoord(position.x());
    std::optional<std::pair<std::size_t, ReliabilityBin>> best;
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t index = 0; index < m_series.size(); ++index) {
        for (const ReliabilityBin& bin : m_series[index].reliability.bins) {
            const double distance =
                QLineF(position, {xAxis->coordToPixel(bin.meanConfidence), yAxis->coordToPixel(bin.accuracy)})
                    .length();
            const bool inColumn = confidence > bin.low && confidence <= bin.high;
            if ((inColumn || distance <= (dotDiameter(bin.count) / 2) + slack) && distance < nearest) {
                nearest = distance;
                best = {index, bin};
            }
        }
    }
    return best;
}

void ReliabilityPlot::clicked(const QPointF& position)
{
    if (const auto found = binAt(position)) {
        emit binClicked(found->second, found->first);
    }
}

bool ReliabilityPlot::event(QEvent* event)
{
    const auto* help = event->type() == QEvent::ToolTip ? dynamic_cast<QHelpEvent*>(event) : nullptr;
    const auto found = help != nullptr ? binAt(help->pos()) : std::nullopt;
    if (help == nullptr || !found) {
        return ThemedPlot::event(event);
    }
    const ReliabilityBin& bin = found->second;
    const QString numbers =
        tr("Confidence above %1, up to %2\nImages: %3\nMean confidence: %4\nAccuracy: %5")
            .arg(confidenceText(bin.low), confidenceText(bin.high), QString::number(bin.count),
                 confidenceText(bin.meanConfidence), percentText(bin.accuracy));
    QToolTip::showText(help->globalPos(), isChoosing() ? numbers + tr("\nClick to see them") : numbers, this);
    return true;
}

} // namespace apn

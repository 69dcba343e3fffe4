#include "ui/plots/reliability_plot.h"

#include "core/stats/intervals.h"
#include "ui/drawing/colours.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/score_text.h"

namespace apn {
namespace {

constexpr double headroom = 1.04;

/// Each shape gets the area of a circle of this diameter.
QCPScatterStyle dotStyle(std::size_t series, const QColor& colour, const QPen& rim, double diameter)
{
    constexpr std::array<std::pair<QCPScatterStyle::ScatterShape, double>, 4> shapes{
        {{QCPScatterStyle::ssCircle, 1},
         {QCPScatterStyle::ssSquare, 0.886},
         {QCPScatterStyle::ssTriangle, 1.347},
         {QCPScatterStyle::ssDiamond, 1.253}}};
    const auto& [shape, size] = shapes.at(series % shapes.size());
    return {shape, rim, colour, size * diameter};
}

} // namespace

ReliabilityPlot::ReliabilityPlot(QWidget* parent)
    : ThemedPlot(parent)
    , m_bars(new ReliabilityBars(this, m_series))
    , m_diagonal(new QCPItemStraightLine(this))
    , m_summary(addText())
    , m_countLabel(addText())
{
    setAccessibleName(tr("Reliability diagram"));
    setInteraction(QCP::iRangeZoom);
    setAcceptedOnly(false);
    dropMarkLabel();
    resetZoom();
    for (QCPAxis* axis : {xAxis, yAxis}) {
        connect(axis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this,
                [this, axis](const QCPRange& range) {
                    if (!isOnPaper()) {
                        axis->setRange(range.bounded(axis == yAxis ? usualRange(Qt::Vertical).lower : 0,
                                                     axis == yAxis ? headroom : 1));
                    }
                });
    }
    m_diagonal->point1->setCoords(0, 0);
    m_diagonal->point2->setCoords(1, 1);
    m_summary->position->setType(QCPItemPosition::ptAxisRectRatio);
    m_summary->position->setCoords(0, 0);
    m_summary->setClipToAxisRect(false);
    m_summary->setPositionAlignment(Qt::AlignLeft | Qt::AlignBottom);
    m_summary->setTextAlignment(Qt::AlignLeft);
    m_countLabel->setText(tr("n"));
    m_countLabel->setClipToAxisRect(false);
    m_countLabel->position->setTypeX(QCPItemPosition::ptAxisRectRatio);
    m_countLabel->position->setCoords(-0.025, 0.65 * ReliabilityBars::floor);
    m_countLabel->setPositionAlignment(Qt::AlignRight | Qt::AlignVCenter);
    connect(this, &QCustomPlot::beforeReplot, this, &ReliabilityPlot::showCountLabel);
    restyle();
}

void ReliabilityPlot::setSeries(const std::vector<ReliabilitySeries>& series, Binning binning,
                                const QString& whenEmpty)
{
    const bool zoomed = isZoomed();
    m_series = series;
    m_wholeRange = binning.wholeRange;
    QStringList lines;
    for (const auto& [name, reliability, score] : series) {
        QString error = binning.equalCount ? tr("ACE %1").arg(confidenceText(reliability.meanGap))
                                           : tr("ECE %1").arg(confidenceText(reliability.ece));
        if (reliability.eceOfBins) {
            error += tr(" (%1 in these bins)").arg(confidenceText(*reliability.eceOfBins));
        }
        if (reliability.count > 0 && m_beforeAndAfter) {
            // Of stored scores, the second also counts the stand-ins for unseen classes.
            lines.append((lines.isEmpty() ? tr("%1 before, n = %2") : tr("%1 after, n = %2"))
                             .arg(error)
                             .arg(reliability.count));
        } else if (reliability.count > 0 && series.size() > 1) {
            lines.append(tr("%1: %2, n = %3").arg(name, error, QString::number(reliability.count)));
        } else if (reliability.count > 0) {
            lines.append(tr("%1, n = %2").arg(error).arg(reliability.count));
        }
    }
    m_summary->setText(lines.join(u'\n'));
    m_summary->setVisible(!isOnPaper()); // there the legend has room for it
    if (!isOnPaper()) {
        const int rows = std::max(1, static_cast<int>(lines.size()));
        axisRect()->setMinimumMargins({0, (rows * fontMetrics().lineSpacing()) + 6, 14, 0});
    }
    if (!zoomed) {
        resetZoom();
    }
    m_diagonal->setVisible(!lines.isEmpty());
    setPlaceholder(lines.isEmpty() ? whenEmpty : QString());
    showLegend(series.size() > 1 && !lines.isEmpty(), Qt::AlignLeft | Qt::AlignTop);
    restyle();
}

QCPRange ReliabilityPlot::usualRange(Qt::Orientation orientation) const
{
    if (orientation == Qt::Vertical) {
        return {m_style == DiagramStyle::Bars ? ReliabilityBars::floor : 0, headroom};
    }
    ValueRange used{.low = 1, .high = 0};
    for (const ReliabilitySeries& series : m_series) {
        for (const ReliabilityBin& bin : series.reliability.bins) {
            used = used.united({.low = bin.low, .high = bin.high});
        }
    }
    constexpr double leastWidth = 1e-3;
    return m_wholeRange || used.high - used.low < leastWidth ? QCPRange(0, 1) : QCPRange(used.low, used.high);
}

void ReliabilityPlot::resetZoom()
{
    xAxis->setRange(usualRange(Qt::Horizontal));
    yAxis->setRange(usualRange(Qt::Vertical));
    redraw();
}

void ReliabilityPlot::setDiagramStyle(DiagramStyle style)
{
    if (std::exchange(m_style, style) != style) {
        resetZoom();
        restyle();
    }
}

void ReliabilityPlot::setAcceptedOnly(bool acceptedOnly)
{
    yAxis->setLabel(acceptedOnly ? tr("Accuracy of accepted") : tr("Accuracy"));
}

void ReliabilityPlot::setScore(std::optional<Score> score)
{
    m_beforeAndAfter = !score;
    xAxis->setLabel(score ? scoreLabel(*score) : tr("Confidence, before and after recalibration"));
}

bool ReliabilityPlot::isZoomed() const
{
    return xAxis->range() != usualRange(Qt::Horizontal) || yAxis->range() != usualRange(Qt::Vertical);
}

double ReliabilityPlot::dotDiameter(std::size_t count) const
{
    const double smallest = isOnPaper() ? 6 : 4; // a bin of one image still shows
    constexpr double whole = 26;                 // of a bin that holds all of the largest series
    std::size_t total = 0;
    for (const ReliabilitySeries& series : m_series) {
        total = std::max(total, series.reliability.count);
    }
    return scaled(
        std::max(smallest, whole * std::sqrt(static_cast<double>(count) / static_cast<double>(total))));
}

void ReliabilityPlot::styleContent()
{
    m_diagonal->setPen(QPen(secondaryText(palette()), scaled(1), Qt::DashLine));
    clearPlottables();
    showCountLabel();
    m_bars->setVisible(m_style == DiagramStyle::Bars);
    m_style == DiagramStyle::Bars ? addKeysOfBars() : addDots();
}

void ReliabilityPlot::showCountLabel()
{
    m_countLabel->setVisible(m_style == DiagramStyle::Bars &&
                             yAxis->range().contains(m_countLabel->position->value()));
}

void ReliabilityPlot::addKeysOfBars()
{
    const auto addKey = [this](const QString& name, const QColor& colour) {
        auto* key = new QCPBars(xAxis, yAxis);
        key->setName(name);
        key->setPen(Qt::NoPen);
        key->setBrush(colour);
        key->addToLegend();
    };
    for (std::size_t index = 0; index < m_series.size(); ++index) {
        // It is not drawn, but keeps a legend from being put on the bars.
        QCPGraph* outline = addGraph();
        outline->setPen(Qt::NoPen);
        for (const ReliabilityBin& bin : m_series[index].reliability.bins) {
            const double top = std::max(shareInterval(bin.accuracy, bin.count).high, bin.meanConfidence);
            outline->addData({bin.low, (bin.low + bin.high) / 2, bin.high},
                             {ReliabilityBars::floor, top, ReliabilityBars::floor}, true);
        }
        if (outline->dataCount() > 0) {
            addKey(m_series[index].name, ReliabilityBars::barColour(index, palette()));
        }
    }
    if (isOnPaper()) {
        addKey(QStringLiteral("Gap to the mean confidence"), ReliabilityBars::gapColour(palette()));
    }
}

void ReliabilityPlot::addDots()
{
    const QPen rim(palette().color(QPalette::Base), scaled(1));
    const auto styleOf = [this](std::size_t index) {
        const std::optional<Score>& score = m_series[index].score;
        return score ? scoreStyle(*score, palette()) : runStyle(index, palette());
    };
    std::vector<std::tuple<std::size_t, std::size_t, QPointF>> dots; // count, series and place
    for (std::size_t index = 0; index < m_series.size(); ++index) {
        const SeriesStyle style = styleOf(index);
        QCPGraph* line = addGraph();
        line->setPen(QPen(style.colour, scaled(1.5), style.dash));
        for (const ReliabilityBin& bin : m_series[index].reliability.bins) {
            line->addData(bin.meanConfidence, bin.accuracy);
            dots.emplace_back(bin.count, index, QPointF(bin.meanConfidence, bin.accuracy));
        }
        if (line->dataCount() > 0) {
            QCPGraph* key = addGraph();
            key->setPen(line->pen());
            key->setScatterStyle(dotStyle(index, style.colour, rim, scaled(9)));
            key->setName(m_series[index].name);
            key->addToLegend();
        }
    }
    // A graph has one dot size, so each bin gets its own. The small ones go on top.
    std::ranges::stable_sort(dots, std::greater(), [](const auto& dot) { return std::get<0>(dot); });
    for (const auto& [count, index, place] : dots) {
        QCPGraph* dot = addGraph();
        dot->addData(place.x(), place.y());
        dot->setScatterStyle(dotStyle(index, styleOf(index).colour, rim, dotDiameter(count)));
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
            const bool dots = m_style == DiagramStyle::Dots;
            const double middle = (static_cast<double>(index) + 0.5) / static_cast<double>(m_series.size());
            const QPointF place =
                dots ? QPointF(xAxis->coordToPixel(bin.meanConfidence), yAxis->coordToPixel(bin.accuracy))
                     : QPointF(xAxis->coordToPixel(std::lerp(bin.low, bin.high, middle)), position.y());
            const double distance = QLineF(position, place).length();
            const bool inColumn = confidence > bin.low && confidence <= bin.high;
            if ((inColumn || distance <= (dots ? dotDiameter(bin.count) / 2 : 0) + slack) &&
                distance < nearest) {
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
    const ValueRange interval = shareInterval(bin.accuracy, bin.count);
    const QString numbers =
        tr("Confidence above %1, up to %2\nImages: %3\nMean confidence: %4\nAccuracy: %5 (%6 to %7)")
            .arg(confidenceText(bin.low), confidenceText(bin.high), QString::number(bin.count),
                 confidenceText(bin.meanConfidence), percentText(bin.accuracy), percentText(interval.low),
                 percentText(interval.high));
    QToolTip::showText(help->globalPos(), isChoosing() ? numbers + tr("\nClick to see them") : numbers, this);
    return true;
}

} // namespace apn

#include "ui/figures/cdf_plot.h"

#include "ui/figures/colours.h"

namespace apn {
namespace {

/// A buffered layer of its own, so that moving τ redraws nothing else.
QString tauLayer()
{
    return QStringLiteral("overlay");
}

/// Every image is a step up to a thousand of them; more would not show.
QVector<QCPGraphData> cdfSteps(const ScoreDistribution& set)
{
    const std::size_t count = std::min<std::size_t>(set.size(), 1000);
    QVector<QCPGraphData> steps{{-1, 0}};
    for (std::size_t step = 1; step <= count; ++step) {
        const std::size_t rank = step * set.size() / count;
        steps.append(
            {set.ascending()[rank - 1], static_cast<double>(rank) / static_cast<double>(set.size())});
    }
    steps.append({2, 1});
    return steps;
}

QVector<QCPGraphData> histogramSteps(const ScoreDistribution& set, ValueRange range)
{
    constexpr int bins = 40;
    QVector<QCPGraphData> steps{{-1, 0}};
    for (int bin = 0; bin < bins; ++bin) {
        const double low = std::lerp(range.low, range.high, static_cast<double>(bin) / bins);
        const double high = std::lerp(range.low, range.high, static_cast<double>(bin + 1) / bins);
        steps.append({low, (bin + 1 == bins ? 1 : set.rejectedShare(high)) - set.rejectedShare(low)});
    }
    steps.append({range.high, 0});
    return steps;
}

} // namespace

CdfPlot::CdfPlot(QWidget* parent)
    : ThemedPlot(parent)
    , m_rejectedArea(new QCPItemRect(this))
    , m_tauLine(addVertical(tauLayer()))
    , m_tauHandle(addText(tauLayer()))
{
    setAccessibleName(tr("Distributions of confidence"));
    m_tauHandle->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
    m_rejectedArea->setLayer(tauLayer());
    m_rejectedArea->setPen(Qt::NoPen);
    m_rejectedArea->topLeft->setCoords(-1, 2);
    m_tauHandle->setText(QStringLiteral("τ"));
    m_tauHandle->setPadding({5, 0, 5, 2});
    restyle();
    setTau(std::nullopt);
}

void CdfPlot::setDistributions(const std::vector<const ScoreDistribution*>& sets, ValueRange range, Form form,
                               const QString& whenEmpty)
{
    clearGraphs();
    double tallest = form == Form::Cdf ? 1 : 0.01;
    for (const ScoreDistribution* set : sets) {
        QCPGraph* curve = addGraph();
        curve->setLineStyle(QCPGraph::lsStepLeft);
        if (set->size() > 0) {
            const QVector<QCPGraphData> steps =
                form == Form::Cdf ? cdfSteps(*set) : histogramSteps(*set, range);
            curve->data()->set(steps, true);
            tallest = std::max(tallest, std::ranges::max(steps, {}, &QCPGraphData::value).value);
        }
    }
    m_form = form;
    xAxis->setRange(range.low, range.high);
    yAxis->setRange(0, 1.04 * tallest);
    yAxis->setLabel(form == Form::Cdf ? tr("Share at or below") : tr("Share of its set"));
    setPlaceholder(std::ranges::all_of(sets, [](const ScoreDistribution* set) { return set->size() == 0; })
                       ? whenEmpty
                       : QString());
    restyle();
}

void CdfPlot::setTau(std::optional<double> tau)
{
    m_tau = tau;
    m_rejectedArea->setVisible(tau.has_value());
    m_tauLine->setVisible(tau.has_value());
    m_tauHandle->setVisible(tau.has_value());
    if (tau) {
        m_rejectedArea->bottomRight->setCoords(*tau, -1);
        placeVertical(m_tauLine, *tau);
        m_tauHandle->position->setCoords(*tau, 0.5);
    }
    if (isVisible()) {
        layer(tauLayer())->replot();
    } else {
        replot(rpQueuedReplot); // the layer has no buffer before the first one
    }
}

void CdfPlot::styleContent()
{
    for (int index = 0; index < graphCount(); ++index) {
        const SeriesStyle style = imageSetStyle(index, palette());
        graph(index)->setPen(QPen(style.colour, 2, style.dash, Qt::FlatCap));
        QColor fill = style.colour;
        fill.setAlphaF(0.2F);
        graph(index)->setBrush(m_form == Form::Histogram ? QBrush(fill) : QBrush());
    }
    const QColor ink = palette().color(QPalette::Text);
    QColor shade = ink;
    shade.setAlphaF(0.06F);
    m_rejectedArea->setBrush(shade);
    m_tauLine->setPen(QPen(ink, 2));
    m_tauHandle->setBrush(ink);
    m_tauHandle->setColor(palette().color(QPalette::Base));
}

void CdfPlot::mousePressEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton) {
        return;
    }
    const double x = event->position().x();
    if (m_tau && isOnTauLine(event->position())) {
        m_grabOffset = xAxis->coordToPixel(*m_tau) - x; // taking hold of the line must not move it
    } else if (m_tau && isChoosing()) {
        ThemedPlot::mousePressEvent(event);
    } else if (axisRect()->rect().contains(event->pos())) {
        m_grabOffset = 0;
        dragTo(x);
    }
}

void CdfPlot::mouseMoveEvent(QMouseEvent* event)
{
    if (m_grabOffset) {
        dragTo(event->position().x() + *m_grabOffset);
    }
    ThemedPlot::mouseMoveEvent(event);
    setCursor(m_grabOffset || isOnTauLine(event->position()) ? Qt::SizeHorCursor : Qt::ArrowCursor);
}

void CdfPlot::mouseReleaseEvent(QMouseEvent* event)
{
    m_grabOffset.reset();
    ThemedPlot::mouseReleaseEvent(event);
}

bool CdfPlot::isOnTauLine(const QPointF& position) const
{
    constexpr double reach = 9;
    return m_tau && std::abs(xAxis->coordToPixel(*m_tau) - position.x()) <= reach;
}

void CdfPlot::dragTo(double x)
{
    emit tauDragged(std::clamp(xAxis->pixelToCoord(x), xAxis->range().lower, xAxis->range().upper));
}

} // namespace apn

#include "ui/figures/cdf_plot.h"

#include "ui/figures/colours.h"

namespace apn {
namespace {

/// A buffered layer of its own, so that moving τ redraws nothing else.
QString tauLayer()
{
    return QStringLiteral("overlay");
}

} // namespace

CdfPlot::CdfPlot(QWidget* parent)
    : ThemedPlot(parent)
    , m_rejectedArea(new QCPItemRect(this))
    , m_tauLine(addVertical(tauLayer()))
    , m_tauHandle(addText(tauLayer()))
{
    setAccessibleName(tr("Distributions of confidence"));
    yAxis->setRange(0, 1.04);
    yAxis->setLabel(tr("Share at or below"));
    m_rejectedArea->setLayer(tauLayer());
    m_rejectedArea->setPen(Qt::NoPen);
    m_rejectedArea->topLeft->setCoords(-1, 2);
    m_tauHandle->setText(QStringLiteral("τ"));
    m_tauHandle->setPadding({5, 0, 5, 2});
    restyle();
    setTau(std::nullopt);
}

void CdfPlot::setDistributions(std::span<const ScoreDistribution> sets, const QString& whenEmpty)
{
    clearGraphs();
    for (const ScoreDistribution& set : sets) {
        QVector<double> confidences{-1};
        QVector<double> shares{0};
        for (const double confidence : set.ascending()) {
            shares.append(static_cast<double>(confidences.size()) / static_cast<double>(set.size()));
            confidences.append(confidence);
        }
        confidences.append(2);
        shares.append(shares.constLast());
        QCPGraph* curve = addGraph();
        curve->setLineStyle(QCPGraph::lsStepLeft);
        curve->setData(confidences, shares, true);
    }
    setPlaceholder(sets.empty() ? whenEmpty : QString());
    restyle();
}

void CdfPlot::setConfidenceRange(ValueRange range)
{
    if (const QCPRange wanted(range.low, range.high); wanted != xAxis->range()) {
        xAxis->setRange(wanted);
        replot(rpQueuedReplot);
    }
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
    setCursor(m_grabOffset || isOnTauLine(event->position()) ? Qt::SizeHorCursor : Qt::ArrowCursor);
}

void CdfPlot::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    m_grabOffset.reset();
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

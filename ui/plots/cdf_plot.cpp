#include "ui/plots/cdf_plot.h"

#include "core/sets/curves.h"
#include "ui/drawing/colours.h"
#include "ui/drawing/number_text.h"

namespace apn {
namespace {

/// A buffered layer of its own, so that moving τ redraws nothing else.
QString tauLayer()
{
    return QStringLiteral("overlay");
}

QVector<QCPGraphData> stepsOf(const ScoreDistribution& set, CdfPlot::Form form, ValueRange range)
{
    QVector<QCPGraphData> steps{{std::min(0.0, range.low) - 1, 0}};
    if (form == CdfPlot::Form::Cdf) {
        for (const Point& step : cdfSteps(set)) {
            steps.append({step.x, step.y});
        }
        steps.append({std::max(1.0, range.high) + 1, 1});
    } else {
        for (const HistogramBin& bin : histogram(set, range)) {
            steps.append({bin.range.low, bin.share});
        }
        steps.append({range.high, 0});
    }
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

void CdfPlot::setDistributions(const std::vector<NamedDistribution>& sets, ValueRange range, Form form,
                               const QString& whenEmpty)
{
    clearGraphs();
    double tallest = form == Form::Cdf ? 1 : 0.01;
    for (const auto& [name, set] : sets) {
        QCPGraph* curve = addGraph();
        curve->setLineStyle(QCPGraph::lsStepLeft);
        if (set->size() > 0) {
            const QVector<QCPGraphData> steps = stepsOf(*set, form, range);
            curve->setName(name);
            curve->addToLegend();
            curve->data()->set(steps, true);
            tallest = std::max(tallest, std::ranges::max(steps, {}, &QCPGraphData::value).value);
        }
    }
    m_form = form;
    xAxis->setRange(range.low, range.high);
    yAxis->setRange(0, 1.04 * tallest);
    yAxis->setLabel(form == Form::Cdf ? tr("Share at or below") : tr("Share of its set"));
    setPlaceholder(
        std::ranges::all_of(sets, [](const NamedDistribution& set) { return set.scores->size() == 0; })
            ? whenEmpty
            : QString());
    restyle();
    setTau(m_tau);
}

void CdfPlot::setTau(std::optional<double> tau)
{
    m_tau = tau;
    // With no curve, it would only strike through the words that say so.
    const bool shown =
        tau && std::ranges::any_of(mGraphs, [](const QCPGraph* curve) { return curve->dataCount() > 0; });
    m_rejectedArea->setVisible(shown);
    m_tauLine->setVisible(shown);
    m_tauHandle->setVisible(shown);
    if (tau) {
        m_rejectedArea->bottomRight->setCoords(*tau, -1);
        placeVertical(m_tauLine, *tau);
        m_tauHandle->position->setCoords(*tau, 0.5);
    }
    if (isOnPaper()) {
        labelTau();
    } else if (isVisible()) {
        layer(tauLayer())->replot();
    } else {
        redraw(); // the layer has no buffer before the first one
    }
}

void CdfPlot::styleContent()
{
    for (int index = 0; index < graphCount(); ++index) {
        const SeriesStyle style = imageSetStyle(index, palette());
        graph(index)->setPen(QPen(style.colour, scaled(2), style.dash, Qt::FlatCap));
        QColor fill = style.colour;
        fill.setAlphaF(0.2F);
        graph(index)->setBrush(m_form == Form::Histogram ? QBrush(fill) : QBrush());
    }
    const QColor ink = palette().color(QPalette::Text);
    if (isOnPaper()) {
        m_rejectedArea->setBrush(mixed(palette().color(QPalette::Base), ink, 0.05F));
        m_tauLine->setPen(QPen(ink, scaled(1.5)));
        labelTau();
        return;
    }
    QColor shade = ink;
    shade.setAlphaF(0.06F);
    m_rejectedArea->setBrush(shade);
    m_tauLine->setPen(QPen(ink, 2));
    m_tauHandle->setBrush(ink);
    m_tauHandle->setColor(palette().color(QPalette::Base));
}

void CdfPlot::labelTau()
{
    const bool shown = m_tau && xAxis->range().contains(*m_tau);
    m_rejectedArea->setLayer(QStringLiteral("background"));
    m_tauHandle->setVisible(shown);
    if (!m_tau || !shown) {
        return;
    }
    m_tauHandle->setText(QStringLiteral("τ = ") + confidenceText(*m_tau));
    m_tauHandle->setPadding({0, 0, 0, rounded(1)});
    m_tauHandle->setBrush(Qt::NoBrush);
    m_tauHandle->setClipToAxisRect(false);
    m_tauHandle->position->setCoords(*m_tau, 0);
    // Near an end of the axis, a centred label would leave the page.
    constexpr std::array sides{Qt::AlignLeft, Qt::AlignHCenter, Qt::AlignHCenter, Qt::AlignHCenter,
                               Qt::AlignRight};
    const double place = (*m_tau - xAxis->range().lower) / xAxis->range().size();
    m_tauHandle->setPositionAlignment(Qt::AlignBottom | sides.at(std::lround(4 * place)));
    axisRect()->setMinimumMargins({0, fontMetrics().height() + rounded(2), 0, 0});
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

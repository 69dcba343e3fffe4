#include "ui/plots/curve_plot.h"

#include "ui/drawing/colours.h"
#include "ui/drawing/number_text.h"

namespace apn {

CurvePlot::CurvePlot(QWidget* parent)
    : ThemedPlot(parent)
{
    setAccessibleName(tr("Curves over the threshold"));
    axisRect()->setMinimumMargins({0, 8, 14, 0});
    xAxis->setRange(-0.02, 1.02);
    yAxis->setRange(-0.02, 1.04);
    restyle();
}

void CurvePlot::setCurves(const std::vector<ThresholdCurve>& curves, CurveKind kind, const QString& whenEmpty)
{
    m_curves.clear();
    clearPlottables();
    for (const ThresholdCurve& curve : curves) {
        addCurve(curve);
    }
    const auto index = static_cast<int>(kind);
    xAxis->setLabel(QStringList{tr("OOD accepted (FPR)"), tr("In-distribution accepted (recall)"),
                                tr("Share accepted (coverage)")}
                        .at(index));
    yAxis->setLabel(
        QStringList{tr("In-dist. accepted (TPR)"), tr("Precision"), tr("Error among them (risk)")}.at(index));
    showLegend(curves.size() > (kind == CurveKind::RiskCoverage ? 1 : 0),
               Qt::AlignBottom | (kind == CurveKind::Roc ? Qt::AlignRight : Qt::AlignLeft));
    setPlaceholder(curves.empty() ? whenEmpty : QString());
    restyle();
}

void CurvePlot::addCurve(const ThresholdCurve& source)
{
    const Curve& curve = m_curves.emplace_back(Curve{.source = source,
                                                     .thresholds = source.thresholds(),
                                                     .line = new QCPCurve(xAxis, yAxis),
                                                     .tauMark = addGraph(),
                                                     .imageMark = addGraph()});
    if (source.kind != CurveKind::RiskCoverage) {
        curve.line->addData(0, source.kind == CurveKind::Roc ? 0 : 1);
    }
    for (const double threshold : curve.thresholds) {
        const Point point = source.at(threshold);
        curve.line->addData(point.x, point.y);
    }
    curve.line->setName(QString::fromStdString(source.name));
    curve.line->addToLegend();
}

QPointF CurvePlot::pointAt(std::size_t curve, double threshold) const
{
    const Point point = m_curves[curve].source.at(threshold);
    return {point.x, point.y};
}

void CurvePlot::setMarks(std::optional<double> tau, std::optional<double> image)
{
    for (std::size_t index = 0; index < m_curves.size(); ++index) {
        for (const auto& [mark, threshold] :
             {std::pair{m_curves[index].tauMark, tau}, {m_curves[index].imageMark, image}}) {
            mark->data()->clear();
            if (threshold) {
                const QPointF point = pointAt(index, *threshold);
                mark->addData(point.x(), point.y());
            }
        }
    }
    if (isOnPaper() && tau && !m_curves.empty()) {
        m_curves.front().tauMark->setName(QStringLiteral("τ = ") + confidenceText(*tau));
        m_curves.front().tauMark->setLineStyle(QCPGraph::lsNone);
        m_curves.front().tauMark->addToLegend();
    }
    redraw();
}

void CurvePlot::styleContent()
{
    const QColor ink = palette().color(QPalette::Text);
    // One classifier's curves take the styles that their OOD sets have in the other plots.
    const bool bySet = std::ranges::all_of(m_curves, [this](const Curve& curve) {
        return curve.source.kind != CurveKind::RiskCoverage &&
               curve.source.analysis == m_curves.front().source.analysis;
    });
    std::size_t index = 0;
    for (const Curve& curve : m_curves) {
        SeriesStyle style =
            bySet ? imageSetStyle(curve.source.oodSet + 1, palette()) : runStyle(index++, palette());
        if (curve.source.score) {
            style = scoreStyle(*curve.source.score, palette());
        }
        curve.line->setPen(QPen(style.colour, scaled(curve.source.score ? 1.5 : 2), style.dash, Qt::FlatCap));
        curve.tauMark->setScatterStyle({QCPScatterStyle::ssCircle, ink, ink, scaled(7)});
        curve.imageMark->setScatterStyle({QCPScatterStyle::ssCircle, QPen(ink, 1.5), QBrush(), 12});
    }
}

double CurvePlot::thresholdNear(const QPointF& position) const
{
    double best = 0;
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t index = 0; index < m_curves.size(); ++index) {
        for (const double threshold : m_curves[index].thresholds) {
            const QPointF point = pointAt(index, threshold);
            const QPointF offset =
                QPointF(xAxis->coordToPixel(point.x()), yAxis->coordToPixel(point.y())) - position;
            // The band spans x, so height only settles where a curve is upright.
            if (const double distance = std::abs(offset.x()) + (std::abs(offset.y()) / 100);
                distance < nearest) {
                nearest = distance;
                best = threshold;
            }
        }
    }
    return best;
}

void CurvePlot::dragged(const QPointF& from, const QPointF& to)
{
    if (const auto [low, high] = std::minmax({thresholdNear(from), thresholdNear(to)}); high > low) {
        emit rangeChosen(std::nextafter(low, 0), high);
    }
}

} // namespace apn

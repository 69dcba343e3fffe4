#include "ui/figures/curve_plot.h"

#include "core/domain/separation.h"
#include "ui/figures/colours.h"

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

void CurvePlot::setCurves(const std::shared_ptr<const Analysis>& analysis, Kind kind,
                          const QString& whenEmpty)
{
    m_analysis = analysis;
    m_kind = kind;
    m_curves.clear();
    clearPlottables();
    if (kind == Kind::RiskCoverage && analysis->all.size() > 0) {
        addCurve(0, {}, {analysis->all.ascending()});
    }
    for (std::size_t set = 0; kind != Kind::RiskCoverage && set < analysis->ood.size(); ++set) {
        if (const OodDistribution& ood = analysis->ood[set];
            ood.scores.size() > 0 && analysis->inDistribution.size() > 0) {
            addCurve(set, QString::fromStdString(ood.name),
                     {analysis->inDistribution.ascending(), ood.scores.ascending()});
        }
    }
    const auto index = static_cast<int>(kind);
    xAxis->setLabel(QStringList{tr("OOD accepted (FPR)"), tr("In-distribution accepted (recall)"),
                                tr("Share accepted (coverage)")}
                        .at(index));
    yAxis->setLabel(
        QStringList{tr("In-dist. accepted (TPR)"), tr("Precision"), tr("Error among them (risk)")}.at(index));
    showLegend(kind != Kind::RiskCoverage && !m_curves.empty(),
               Qt::AlignBottom | (kind == Kind::Roc ? Qt::AlignRight : Qt::AlignLeft));
    setPlaceholder(m_curves.empty() ? whenEmpty : QString());
    restyle();
}

void CurvePlot::addCurve(std::size_t oodSet, const QString& name,
                         std::initializer_list<std::span<const double>> scores)
{
    constexpr std::size_t detail = 1000; // thresholds a set; up to there, every confidence is one
    Curve& curve = m_curves.emplace_back(Curve{.oodSet = oodSet,
                                               .line = new QCPCurve(xAxis, yAxis),
                                               .tauMark = addGraph(),
                                               .imageMark = addGraph()});
    for (const std::span<const double> set : scores) {
        const std::size_t count = std::min(detail, set.size());
        for (std::size_t step = 0; step < count; ++step) {
            curve.thresholds.push_back(set[step * set.size() / count]);
        }
    }
    std::ranges::sort(curve.thresholds, std::greater());
    if (m_kind != Kind::RiskCoverage) {
        curve.line->addData(0, m_kind == Kind::Roc ? 0 : 1);
    }
    for (const double threshold : curve.thresholds) {
        const QPointF point = pointAt(m_curves.size() - 1, threshold);
        curve.line->addData(point.x(), point.y());
    }
    curve.line->setName(name);
    curve.line->addToLegend();
}

QPointF CurvePlot::pointAt(std::size_t curve, double threshold) const
{
    if (m_kind == Kind::RiskCoverage) {
        const std::span<const double> confidences = m_analysis->all.ascending();
        const auto accepted =
            static_cast<std::size_t>(confidences.end() - std::ranges::lower_bound(confidences, threshold));
        return {static_cast<double>(accepted) / static_cast<double>(confidences.size()),
                accepted == 0 ? 0 : m_analysis->all.risk(accepted)};
    }
    const VerdictCounts counts =
        verdictCounts(m_analysis->inDistribution, m_analysis->ood[m_curves[curve].oodSet].scores, threshold);
    const double recall = 1 - counts.falseRejection();
    return m_kind == Kind::Roc ? QPointF(counts.falseAcceptance(), recall)
                               : QPointF(recall, counts.precision());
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
    replot(rpQueuedReplot);
}

void CurvePlot::styleContent()
{
    const QColor ink = palette().color(QPalette::Text);
    for (const Curve& curve : m_curves) {
        const SeriesStyle style =
            imageSetStyle(m_kind == Kind::RiskCoverage ? 0 : curve.oodSet + 1, palette());
        curve.line->setPen(QPen(style.colour, 2, style.dash, Qt::FlatCap));
        curve.tauMark->setScatterStyle({QCPScatterStyle::ssCircle, ink, ink, 7});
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

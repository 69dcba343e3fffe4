#include "ui/widgets/curves_panel.h"

#include "ui/figures/curve_plot.h"
#include "ui/state/workspace.h"
#include "ui/widgets/elided_label.h"

namespace apn {

CurvesPanel::CurvesPanel(Workspace& workspace, QWidget* parent)
    : LinkedPanel(workspace, parent)
    , m_kind(addChoice("curveKind", tr("Which curve is drawn"),
                       {tr("ROC"), tr("Precision-recall"), tr("Risk-coverage")}))
    , m_plot(new CurvePlot(this))
{
    m_plot->setToolTip(tr("<p>Each point is a threshold. In-distribution is the positive class.</p>"
                          "<p>With a dataset open, drag along a curve to see those images.</p>"));
    auto* key = new ElidedLabel(this);
    key->setText(tr("● τ   ○ this image"));
    key->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    controls().addWidget(key, 1);
    addExport(tr("C&urves…"));
    addPlot(m_plot);
    connect(&workspace.threshold, &ThresholdState::tauChanged, this, &CurvesPanel::mark);
    connect(&workspace.threshold, &ThresholdState::imageChanged, this, &CurvesPanel::mark);
}

void CurvesPanel::redraw()
{
    const std::shared_ptr<const Analysis>& analysis = workspace().browse.analysis();
    const auto kind = static_cast<CurveKind>(m_kind->currentIndex());
    const bool lacksOod = kind != CurveKind::RiskCoverage && analysis->inDistribution.size() > 0;
    m_plot->setCurves(curvesOf(analysis, kind), kind,
                      lacksOod ? tr("This needs OOD images.\nOpen a set of them, or widen the filter.")
                               : whyUnlabelled());
    mark();
}

void CurvesPanel::mark()
{
    if (!visibleRegion().isEmpty()) {
        m_plot->setMarks(workspace().threshold.tau(), workspace().threshold.imageConfidence());
    } else {
        invalidate();
    }
}

ExportSpec CurvesPanel::exportSpec() const
{
    constexpr std::array kinds{ExportKind::Roc, ExportKind::PrecisionRecall, ExportKind::RiskCoverage};
    return workspace().exports.specFor(kinds.at(m_kind->currentIndex()));
}

} // namespace apn

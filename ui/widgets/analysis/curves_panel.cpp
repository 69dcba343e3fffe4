#include "ui/widgets/analysis/curves_panel.h"

#include "ui/plots/curve_plot.h"
#include "ui/widgets/common/choice_box.h"
#include "ui/widgets/common/elided_label.h"

namespace apn {

CurvesPanel::CurvesPanel(const Parts& linked, QWidget* parent)
    : LinkedPanel(linked, parent)
    , m_kind(addChoice("curveKind", tr("Which curve is drawn"), {}))
    , m_plot(new CurvePlot(this))
{
    const QSignalBlocker blocker(m_kind);
    addChoices(*m_kind, {ExportKind::Roc, ExportKind::PrecisionRecall, ExportKind::RiskCoverage});
    m_plot->setToolTip(tr("<p>Each point is a threshold. In-distribution is the positive class.</p>"
                          "<p>With a dataset open, drag along a curve to see those images.</p>"));
    auto* key = new ElidedLabel(this);
    key->setText(tr("● τ   ○ this image"));
    key->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    controls().addWidget(key, 1);
    addExport(tr("C&urves…"));
    addPlot(m_plot);
    connect(&parts().threshold, &ThresholdState::tauChanged, this, &CurvesPanel::mark);
    connect(&parts().threshold, &ThresholdState::imageChanged, this, &CurvesPanel::mark);
}

void CurvesPanel::redraw()
{
    const std::shared_ptr<const Analysis>& analysis = parts().browse.analysis();
    const CurveKind kind = curveKind(chosenIn<ExportKind>(*m_kind));
    const bool lacksOod = kind != CurveKind::RiskCoverage && analysis->inDistribution.size() > 0;
    m_plot->setCurves(curvesOf(analysis, kind), kind,
                      lacksOod ? tr("This needs OOD images.\nOpen a set of them, or widen the filter.")
                               : whyUnlabelled());
    mark();
}

void CurvesPanel::mark()
{
    if (!visibleRegion().isEmpty()) {
        m_plot->setMarks(parts().threshold.tau(), parts().threshold.imageConfidence());
    } else {
        invalidate();
    }
}

ExportSpec CurvesPanel::exportSpec() const
{
    return parts().exports.specFor(chosenIn<ExportKind>(*m_kind));
}

} // namespace apn

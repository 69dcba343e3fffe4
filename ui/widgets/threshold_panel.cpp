#include "ui/widgets/threshold_panel.h"

#include "ui/figures/cdf_plot.h"
#include "ui/figures/score_text.h"
#include "ui/state/workspace.h"
#include "ui/widgets/confidence_spin_box.h"
#include "ui/widgets/elided_label.h"
#include "ui/widgets/error_rates.h"
#include "ui/widgets/filter_label.h"
#include "ui/widgets/threshold_control.h"

namespace apn {

ThresholdPanel::ThresholdPanel(Workspace& workspace, QMenu* presets, QWidget* parent)
    : LinkedPanel(workspace, parent)
    , m_form(
          addChoice("distributionForm", tr("How the distributions are drawn"), {tr("CDF"), tr("Histogram")}))
    , m_plot(new CdfPlot(this))
{
    ThresholdState& threshold = workspace.threshold;
    m_plot->setToolTip(tr(
        "<p>Each set's confidences. Where a CDF meets τ is the share of its set that is rejected.</p>"
        "<p>Drag the τ line to move it. With a dataset open, drag elsewhere to see a range's images.</p>"));
    auto* origin = new ElidedLabel(this);
    origin->setObjectName("tauOrigin");

    // The row has room for the filter's label, and height is scarce.
    controls().addWidget(findChild<FilterLabel*>(), 100);
    controls().addStretch(1);
    addExport(tr("&Distributions of Confidence…"));
    addPlot(m_plot);
    column().addWidget(new ThresholdControl(threshold, presets, this));
    column().addWidget(new ErrorRates(workspace, this));
    column().addWidget(origin);

    const auto showOrigin = [&threshold, origin] { origin->setText(threshold.originText()); };
    connect(m_plot, &CdfPlot::tauDragged, &threshold, [&threshold](double tau) {
        // So that τ is exactly what the spin box shows.
        threshold.setTau(std::round(tau * ConfidenceSpinBox::stepsPerUnit) / ConfidenceSpinBox::stepsPerUnit);
    });
    connect(&workspace.browse, &BrowseState::analysisChanged, this, showOrigin);
    connect(&threshold, &ThresholdState::tauChanged, this, showOrigin);
    connect(&threshold, &ThresholdState::rangeChanged, this, &ThresholdPanel::invalidate);
    connect(&threshold, &ThresholdState::tauChanged, this,
            [this, &threshold] { m_plot->setTau(threshold.tau()); });
    connect(&threshold, &ThresholdState::imageChanged, this,
            [this, &threshold] { m_plot->markImage(threshold.imageConfidence()); });
}

void ThresholdPanel::redraw()
{
    const Analysis& analysis = *workspace().browse.analysis();
    std::vector<NamedDistribution> sets{{.scores = &analysis.inDistribution}};
    for (const OodDistribution& set : analysis.ood) {
        sets.push_back({.scores = &set.scores});
    }
    m_plot->xAxis->setLabel(scoreLabel(analysis.catalogue->score));
    m_plot->setDistributions(sets, workspace().threshold.range(),
                             static_cast<CdfPlot::Form>(m_form->currentIndex()), whyUnlabelled());
}

ExportSpec ThresholdPanel::exportSpec() const
{
    return workspace().exports.specFor(m_form->currentIndex() == 0 ? ExportKind::Cdf : ExportKind::Histogram);
}

} // namespace apn

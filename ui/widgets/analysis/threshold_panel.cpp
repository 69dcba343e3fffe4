#include "ui/widgets/analysis/threshold_panel.h"

#include "ui/drawing/score_text.h"
#include "ui/plots/cdf_plot.h"
#include "ui/widgets/analysis/error_rates.h"
#include "ui/widgets/analysis/threshold_control.h"
#include "ui/widgets/common/choice_box.h"
#include "ui/widgets/common/confidence_spin_box.h"
#include "ui/widgets/common/elided_label.h"
#include "ui/widgets/common/filter_label.h"

namespace apn {

ThresholdPanel::ThresholdPanel(const Parts& linked, QMenu* presets, QWidget* parent)
    : LinkedPanel(linked, parent)
    , m_form(addChoice("distributionForm", tr("How the distributions are drawn"), {}))
    , m_plot(new CdfPlot(this))
{
    const QSignalBlocker blocker(m_form);
    addChoices(*m_form, {ExportKind::Cdf, ExportKind::Histogram});
    ThresholdState& threshold = parts().threshold;
    m_plot->setToolTip(tr(
        "<p>Each curve shows the confidences of one set. The height of a CDF at τ is the share of that set "
        "that is rejected.</p>"
        "<p>Drag the τ line to move it. With a dataset open, drag elsewhere to see a range's images.</p>"));
    auto* origin = new ElidedLabel(this);
    origin->setObjectName("tauOrigin");

    // The row has room for the filter's label, and height is scarce.
    controls().addWidget(findChild<FilterLabel*>(), 100);
    controls().addStretch(1);
    addExport(tr("&Distributions of Confidence…"));
    addPlot(m_plot);
    column().addWidget(new ThresholdControl(threshold, presets, this));
    column().addWidget(new ErrorRates(parts().browse, parts().threshold, this));
    column().addWidget(origin);

    const auto showOrigin = [&threshold, origin] { origin->setText(threshold.originText()); };
    connect(m_plot, &CdfPlot::tauDragged, &threshold, [&threshold](double tau) {
        // So that τ is exactly what the spin box shows.
        threshold.setTau(std::round(tau * ConfidenceSpinBox::stepsPerUnit) / ConfidenceSpinBox::stepsPerUnit);
    });
    connect(&parts().browse, &BrowseState::analysisChanged, this, showOrigin);
    connect(&threshold, &ThresholdState::tauChanged, this, showOrigin);
    connect(&threshold, &ThresholdState::rangeChanged, this, &ThresholdPanel::invalidate);
    connect(&threshold, &ThresholdState::tauChanged, this,
            [this, &threshold] { m_plot->setTau(threshold.tau()); });
    connect(&threshold, &ThresholdState::imageChanged, this,
            [this, &threshold] { m_plot->markImage(threshold.imageConfidence()); });
}

void ThresholdPanel::redraw()
{
    const Analysis& analysis = *parts().browse.analysis();
    std::vector<NamedDistribution> sets{{.scores = &analysis.inDistribution}};
    for (const OodDistribution& set : analysis.ood) {
        sets.push_back({.scores = &set.scores});
    }
    m_plot->xAxis->setLabel(scoreLabel(analysis.ranking->score));
    m_plot->setDistributions(sets, parts().threshold.range(),
                             chosenIn<ExportKind>(*m_form) == ExportKind::Cdf ? CdfPlot::Form::Cdf
                                                                              : CdfPlot::Form::Histogram,
                             whyUnlabelled());
}

ExportSpec ThresholdPanel::exportSpec() const
{
    return parts().exports.specFor(chosenIn<ExportKind>(*m_form));
}

} // namespace apn

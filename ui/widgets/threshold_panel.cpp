#include "ui/widgets/threshold_panel.h"

#include "ui/figures/cdf_plot.h"
#include "ui/state/threshold_state.h"
#include "ui/widgets/error_rates.h"
#include "ui/widgets/threshold_control.h"

namespace apn {

ThresholdPanel::ThresholdPanel(ThresholdState& threshold, QWidget* parent)
    : QWidget(parent)
{
    auto* plot = new CdfPlot(this);
    plot->setToolTip(
        tr("<p>For each set of images, the share whose confidence is at most this. Where a curve meets τ is "
           "the share of its set that is rejected. Drag the τ line, or click to move it.</p>"));
    plot->setConfidenceRange(threshold.range());

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 4, 6, 4);
    layout->addWidget(plot, 1);
    layout->addWidget(new ThresholdControl(threshold, this));
    layout->addWidget(new ErrorRates(threshold, this));

    connect(plot, &CdfPlot::tauDragged, &threshold, [&threshold](double tau) {
        constexpr double stepsPerUnit = 10'000; // so that τ is exactly what the spin box shows
        threshold.setTau(std::round(tau * stepsPerUnit) / stepsPerUnit);
    });
    connect(&threshold, &ThresholdState::scoresChanged, plot, [&threshold, plot] {
        plot->setDistributions(threshold.distributions(), tr("This model has no stored scores."));
    });
    connect(&threshold, &ThresholdState::rangeChanged, plot,
            [&threshold, plot] { plot->setConfidenceRange(threshold.range()); });
    connect(&threshold, &ThresholdState::tauChanged, plot,
            [&threshold, plot] { plot->setTau(threshold.tau()); });
    connect(&threshold, &ThresholdState::imageChanged, plot,
            [&threshold, plot] { plot->markImage(threshold.imageConfidence()); });
}

} // namespace apn

#include "ui/widgets/reliability_panel.h"

#include "ui/figures/reliability_plot.h"
#include "ui/state/threshold_state.h"

namespace apn {

ReliabilityPanel::ReliabilityPanel(const ThresholdState& threshold, QWidget* parent)
    : QWidget(parent)
{
    auto* plot = new ReliabilityPlot(this);
    plot->setToolTip(
        tr("<p>How often the class is right at each confidence, among the held-out images that τ accepts. A "
           "dot's area follows its count. On the dashed line, confidence equals accuracy.</p><p>ECE is the "
           "mean distance from that line, weighted by count, over equal bins that are closed on the "
           "right.</p>"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 4, 6, 0);
    layout->addWidget(plot);

    const auto redraw = [&threshold, plot] {
        plot->setReliability(threshold.acceptedReliability(), threshold.calibration() != nullptr
                                                                  ? tr("τ accepts no held-out image.")
                                                                  : tr("This model has no stored scores."));
    };
    connect(&threshold, &ThresholdState::scoresChanged, plot, redraw);
    connect(&threshold, &ThresholdState::tauChanged, plot, redraw);
    connect(&threshold, &ThresholdState::imageChanged, plot,
            [&threshold, plot] { plot->markImage(threshold.imageConfidence()); });
}

} // namespace apn

#pragma once

#include "ui/state/browse/metrics_state.h"
#include "ui/widgets/analysis/linked_panel.h"

namespace apn {

class ElidedLabel;
class MetricsTableModel;

/// Every metric of the images that pass the filter, accepted or not.
class MetricsPanel : public LinkedPanel
{
    Q_OBJECT

public:
    MetricsPanel(const Parts& linked, MetricsState& metrics, QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    void showMeasurements();

    MetricsState& m_metrics;
    MetricsTableModel* m_model;
    ElidedLabel* m_conventions;
};

} // namespace apn

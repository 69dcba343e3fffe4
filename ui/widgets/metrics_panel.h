#pragma once

#include "ui/widgets/linked_panel.h"

namespace apn {

class ElidedLabel;
class MetricsTableModel;

/// Every metric of the images that pass the filter, accepted or not.
class MetricsPanel : public LinkedPanel
{
    Q_OBJECT

public:
    explicit MetricsPanel(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    void showMeasurements();

    MetricsTableModel* m_model;
    ElidedLabel* m_conventions;
};

} // namespace apn

#pragma once

#include "ui/widgets/analysis/linked_panel.h"

class QMenu;

namespace apn {

class CdfPlot;

/// The distributions of confidence, the τ controls, the counts at τ, and where τ came from.
class ThresholdPanel : public LinkedPanel
{
    Q_OBJECT

public:
    ThresholdPanel(const Parts& linked, QMenu* presets, QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    QComboBox* m_form;
    CdfPlot* m_plot;
};

} // namespace apn

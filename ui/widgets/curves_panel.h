#pragma once

#include "ui/widgets/linked_panel.h"

namespace apn {

class CurvePlot;

/// The ROC, precision-recall and risk-coverage curves.
class CurvesPanel : public LinkedPanel
{
    Q_OBJECT

public:
    explicit CurvesPanel(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    void mark();

    QComboBox* m_kind;
    CurvePlot* m_plot;
};

} // namespace apn

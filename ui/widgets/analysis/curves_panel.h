#pragma once

#include "ui/widgets/analysis/linked_panel.h"

namespace apn {

class CurvePlot;

/// The ROC, precision-recall and risk-coverage curves.
class CurvesPanel : public LinkedPanel
{
    Q_OBJECT

public:
    explicit CurvesPanel(const Parts& linked, QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    void mark();

    QComboBox* m_kind;
    CurvePlot* m_plot;
};

} // namespace apn

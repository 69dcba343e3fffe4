#pragma once

#include "ui/widgets/linked_panel.h"

namespace apn {

class ClassTableModel;
class ElidedLabel;

/// The per-class table. Choosing a row lists that class's images.
class ClassPanel : public LinkedPanel
{
    Q_OBJECT

public:
    explicit ClassPanel(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    ClassTableModel* m_model;
    ElidedLabel* m_hint;
};

} // namespace apn

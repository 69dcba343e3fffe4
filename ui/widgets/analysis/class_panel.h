#pragma once

#include "ui/state/inspect/inspector.h"
#include "ui/widgets/analysis/linked_panel.h"

namespace apn {

class ClassTableModel;
class ElidedLabel;

/// The per-class table. Choosing a row lists that class's images.
class ClassPanel : public LinkedPanel
{
    Q_OBJECT

public:
    ClassPanel(const Parts& linked, Inspector& inspector, QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    Inspector& m_inspector;
    ClassTableModel* m_model;
    ElidedLabel* m_hint;
};

} // namespace apn

#pragma once

#include "ui/state/browse/threshold_state.h"
#include "ui/state/inspect/inspector.h"
#include "ui/widgets/common/exportable_panel.h"

class QLabel;
class QSpinBox;
class QTableView;

namespace apn {

class ContributionModel;

/// Why the inspected image has its class and not a rival: each attribute's signed term with its map, and the
/// conformal class set.
class WhyPanel : public ExportablePanel
{
    Q_OBJECT

public:
    struct Parts
    {
        ModelRunner& runner;
        Inspector& inspector;
        ThresholdState& threshold;
        TaskRunner& tasks;
        Exports& exports;
    };

    explicit WhyPanel(const Parts& parts, QWidget* parent = nullptr);

protected:
    void redraw() override;
    ExportSpec exportSpec() const override;

private:
    std::optional<std::size_t> rival() const;
    void showRival();
    void showPicture();
    void showActivations(const Explanation& explanation, std::size_t against);
    void showClassSet();

    Parts m_parts;
    QComboBox* m_rival;
    ContributionModel* m_model;
    QLabel* m_picture;
    QLabel* m_summary;
    QTableView* m_table;
    QLabel* m_aboutMap;
    QSpinBox* m_coverage;
    QLabel* m_classSet;
};

} // namespace apn

#pragma once

#include "ui/state/browse/threshold_state.h"
#include "ui/state/inspect/heatmap_state.h"
#include "ui/state/inspect/inspector.h"
#include "ui/state/inspect/what_if_state.h"

#include <QWidget>

#include <array>

class QComboBox;
class QLayout;
class QPushButton;
class QSlider;

namespace apn {

class DeletionPlot;
class ElidedLabel;

/// Experiments on the inspected image: mute or set an attribute, mask a region, and the deletion check. Its
/// actions() are those that need no pointer.
class WhatIfPanel : public QWidget
{
    Q_OBJECT

public:
    struct Parts
    {
        ModelRunner& runner;
        Inspector& inspector;
        HeatmapState& heatmaps;
        ThresholdState& threshold;
        WhatIfState& whatIf;
    };

    explicit WhatIfPanel(const Parts& parts, QWidget* parent = nullptr);

private:
    enum Row : std::uint8_t { ClassRow, ChanceRow, ConfidenceRow, AttributeRow, RowCount };

    QPushButton* addButton(const QString& text, const QString& toolTip, const std::function<void()>& act);
    QLayout* makeOutcome();
    /// The selected attribute, or else the top one.
    std::optional<std::size_t> attribute() const;
    void showAttribute();
    void showOutcome();
    void showDeletion();

    Parts m_parts;
    QComboBox* m_attribute;
    QSlider* m_level;
    QPushButton* m_mute;
    ElidedLabel* m_changes;
    std::array<std::array<ElidedLabel*, RowCount>, 2> m_outcome{}; ///< as it is, and with the changes
    ElidedLabel* m_gap;
    DeletionPlot* m_plot;
};

} // namespace apn

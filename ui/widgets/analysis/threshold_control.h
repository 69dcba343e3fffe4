#pragma once

#include <QWidget>

class QDoubleSpinBox;
class QMenu;

namespace apn {

class Slider;
class ThresholdState;

/// The τ slider and spin box, and a button for the menu of presets.
class ThresholdControl : public QWidget
{
    Q_OBJECT

public:
    ThresholdControl(ThresholdState& threshold, QMenu* presets, QWidget* parent = nullptr);

private:
    void refresh();

    ThresholdState* m_threshold;
    Slider* m_slider;
    QDoubleSpinBox* m_spinBox;
};

} // namespace apn

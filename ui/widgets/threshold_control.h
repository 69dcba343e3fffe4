#pragma once

#include <QWidget>

class QDoubleSpinBox;
class QPushButton;

namespace apn {

class Slider;
class ThresholdState;

/// The τ slider and spin box, and the way back to the model's own τ.
class ThresholdControl : public QWidget
{
    Q_OBJECT

public:
    explicit ThresholdControl(ThresholdState& threshold, QWidget* parent = nullptr);

private:
    void refresh();

    ThresholdState* m_threshold;
    Slider* m_slider;
    QDoubleSpinBox* m_spinBox;
    QPushButton* m_reset;
};

} // namespace apn

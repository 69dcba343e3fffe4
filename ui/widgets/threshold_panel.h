#pragma once

#include <QWidget>

namespace apn {

class ThresholdState;

/// The CDFs of confidence, the τ controls, and the error rates at τ.
class ThresholdPanel : public QWidget
{
    Q_OBJECT

public:
    explicit ThresholdPanel(ThresholdState& threshold, QWidget* parent = nullptr);
};

} // namespace apn

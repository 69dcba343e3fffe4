#pragma once

#include <QWidget>

namespace apn {

class ThresholdState;

/// The reliability diagram of the held-out images that τ accepts.
class ReliabilityPanel : public QWidget
{
    Q_OBJECT

public:
    explicit ReliabilityPanel(const ThresholdState& threshold, QWidget* parent = nullptr);
};

} // namespace apn

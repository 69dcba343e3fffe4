#pragma once

#include "ui/widgets/common/plain_spin_box.h"

namespace apn {

/// A confidence to four decimals.
class ConfidenceSpinBox : public PlainSpinBox
{
public:
    static constexpr int digits = 4;
    static constexpr double stepsPerUnit = 1e4;

    explicit ConfidenceSpinBox(QWidget* parent)
        : PlainSpinBox(parent)
    {
        setDecimals(digits);
        setRange(0, 1);
        setSingleStep(0.001);
    }
};

} // namespace apn

#pragma once

#include <QDoubleSpinBox>

namespace apn {

/// A confidence to four decimals. It shows a full stop in every locale, like the rest of the window, and
/// takes a typed comma as one.
class ConfidenceSpinBox : public QDoubleSpinBox
{
public:
    static constexpr int digits = 4;

    explicit ConfidenceSpinBox(QWidget* parent)
        : QDoubleSpinBox(parent)
    {
        setLocale(QLocale::c());
        setDecimals(digits);
        setRange(0, 1);
        setSingleStep(0.001);
        setKeyboardTracking(false); // "0.7" passes through "0" as it is typed
    }

    QValidator::State validate(QString& text, int& position) const override
    {
        return QDoubleSpinBox::validate(text.replace(u',', u'.'), position);
    }
};

} // namespace apn

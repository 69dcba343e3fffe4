#pragma once

#include <QDoubleSpinBox>

namespace apn {

/// Shows a full stop in every locale, like the rest of the window, and takes a typed comma as one.
class PlainSpinBox : public QDoubleSpinBox
{
public:
    explicit PlainSpinBox(QWidget* parent)
        : QDoubleSpinBox(parent)
    {
        setLocale(QLocale::c());
        setKeyboardTracking(false); // "0.7" passes through "0" as it is typed
    }

    QValidator::State validate(QString& text, int& position) const override
    {
        return QDoubleSpinBox::validate(text.replace(u',', u'.'), position);
    }
};

} // namespace apn

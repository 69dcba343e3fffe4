#pragma once

#include "core/model_files/presets.h"
#include "ui/widgets/common/plain_spin_box.h"

#include <QComboBox>

// Controls that importing and training share.

namespace apn {

/// Each entry's data is the preset's name, which is empty for the first.
inline QComboBox* makePresetBox(QWidget* parent)
{
    auto* box = new QComboBox(parent);
    box->setAccessibleName(QComboBox::tr("Preset"));
    box->addItem(QComboBox::tr("By the number of attributes"));
    for (const Preset& preset : presets()) {
        box->addItem(QString::fromLatin1(preset.name).toUpper(), QString::fromLatin1(preset.name));
    }
    return box;
}

/// One step below 0 leaves γ unset, which is how it starts.
class GammaSpinBox : public PlainSpinBox
{
public:
    GammaSpinBox(const QString& whenUnset, QWidget* parent)
        : PlainSpinBox(parent)
    {
        setSingleStep(0.05);
        setRange(-singleStep(), 1);
        setSpecialValueText(whenUnset);
        setValue(minimum());
        setToolTip(QDoubleSpinBox::tr("The amount that is subtracted from each seen class's probability. A "
                                      "larger γ favours the unseen classes"));
    }

    std::optional<double> gamma() const { return value() < 0 ? std::nullopt : std::optional(value()); }
};

} // namespace apn

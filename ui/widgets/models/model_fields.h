#pragma once

#include "core/model_files/presets.h"
#include "core/training/training.h"
#include "ui/widgets/common/path_field.h"
#include "ui/widgets/common/plain_spin_box.h"

#include <QComboBox>
#include <QFileInfo>
#include <QLineEdit>

// Controls that importing, training and comparing methods share.

namespace apn {

inline PathField* makeDatasetField(const char* objectName, QWidget* parent)
{
    return new PathField(PathField::Kind::Folder, objectName, PathField::tr("Dataset"),
                         PathField::tr("Class folders, or CUB, AWA2 or SUN"), parent);
}

inline PathField* makeTableField(const char* objectName, QWidget* parent)
{
    auto* field = new PathField(
        PathField::Kind::File, objectName, PathField::tr("Attribute table"),
        PathField::tr("A CSV or TSV file with a row for each class and a column for each attribute"), parent);
    field->edit().setPlaceholderText(
        PathField::tr("optional: the one in the dataset's folder, if it has one"));
    return field;
}

inline PathField* makeBackboneField(const char* objectName, QWidget* parent)
{
    auto* field =
        new PathField(PathField::Kind::File, objectName, PathField::tr("Backbone"),
                      PathField::tr("A ResNet's or a DINOv2's name on huggingface.co, or its file"), parent);
    field->edit().setPlaceholderText(TrainingOptions().chosenBackbone());
    return field;
}

/// A file's whole path, or else the name as it was typed.
inline QString backboneIn(const PathField& field)
{
    return QFileInfo::exists(field.path()) ? field.path() : field.edit().text().trimmed();
}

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

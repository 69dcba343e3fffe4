#pragma once

#include "core/importing/model_import.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSpinBox;

namespace apn {

class PathField;

/// The classes and the preprocessing of a classifier that is to be imported. What is left empty comes from
/// its config, or is assumed.
class ClassifierForm : public QWidget
{
    Q_OBJECT

public:
    explicit ClassifierForm(QWidget* parent);

    /// A mean or a deviation that is not one number or three comes out as not a number, which the import
    /// refuses.
    ClassifierOptions options() const;

private:
    PathField* m_classes;
    QSpinBox* m_size;
    QSpinBox* m_resize;
    QCheckBox* m_squash;
    QComboBox* m_filter;
    QLineEdit* m_mean;
    QLineEdit* m_deviation;
};

} // namespace apn

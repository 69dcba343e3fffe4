#pragma once

#include "core/comparing/method_plan.h"

#include <QWidget>

class QFormLayout;
class QSpinBox;

namespace apn {

class PathField;

/// What the methods are compared on, and where the results go.
class MethodForm : public QWidget
{
    Q_OBJECT

public:
    /// `dataset` and `oodFolders` are what it starts with, and may be empty.
    MethodForm(const QString& dataset, const QStringList& oodFolders, QWidget* parent);

    /// Without the device and the edits.
    MethodOptions options() const;
    QString folder() const;
    bool isComplete() const;

signals:
    void changed();

private:
    /// There is always an empty one after the last.
    void addOodField();

    QFormLayout* m_form;
    PathField* m_dataset;
    PathField* m_table;
    QList<PathField*> m_ood;
    PathField* m_backbone = nullptr;
    QSpinBox* m_seeds = nullptr;
    PathField* m_folder = nullptr;
    QString m_suggested; ///< the folder that follows the dataset, until the user chooses one
};

} // namespace apn

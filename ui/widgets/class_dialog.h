#pragma once

#include "ui/state/class_draft.h"

#include <QDialog>

class QListWidget;

namespace apn {

class Banner;
class ModelShelf;

/// Describes a new class by its attributes, shows at each change whether it is recognised, and saves the
/// model that has it. It deletes itself when it closes.
class ClassDialog : public QDialog
{
    Q_OBJECT

public:
    ClassDialog(Workspace& workspace, QWidget* parent);

    ClassDraft& draft() { return m_draft; }

private:
    QLayout* makeStart();
    QLayout* makeAttributes();
    void refresh();
    void save(ModelShelf& models);

    ClassDraft m_draft;
    QListWidget* m_trials;
    Banner* m_message;
};

} // namespace apn

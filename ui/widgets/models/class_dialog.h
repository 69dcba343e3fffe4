#pragma once

#include "ui/state/common/task_runner.h"
#include "ui/state/wiring/class_draft.h"
#include "ui/state/wiring/model_shelf.h"

#include <QDialog>

class QListWidget;

namespace apn {

class Banner;

/// Describes a new class by its attributes, shows at each change whether it is recognised, and saves the
/// model that has it. It deletes itself when it closes.
class ClassDialog : public QDialog
{
    Q_OBJECT

public:
    struct Parts
    {
        ModelRunner& runner;
        Inspector& inspector;
        TaskRunner& tasks;
        ModelShelf& models;
    };

    ClassDialog(const Parts& parts, QWidget* parent);

    ClassDraft& draft() { return m_draft; }

private:
    QLayout* makeStart();
    QLayout* makeAttributes();
    void refresh();
    void save(ModelShelf& models);

    Parts m_parts;
    ClassDraft m_draft;
    QListWidget* m_trials;
    Banner* m_message;
};

} // namespace apn

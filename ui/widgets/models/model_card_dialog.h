#pragma once

#include "ui/state/common/latest_task.h"
#include "ui/state/inspect/model_runner.h"
#include "ui/state/wiring/model_shelf.h"

#include <QDialog>

class QTextBrowser;

namespace apn {

/// The user's models, with the chosen one's card. It deletes itself when it closes.
class ModelCardDialog : public QDialog
{
    Q_OBJECT

public:
    ModelCardDialog(ModelRunner& runner, ModelShelf& models, QWidget* parent);

private:
    void showCard(const QString& path);

    ModelRunner& m_runner;
    ModelShelf& m_models;
    QTextBrowser* m_card;
    LatestTask m_reader{LatestTask::Running::IsCancelled};
};

} // namespace apn

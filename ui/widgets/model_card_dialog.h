#pragma once

#include "ui/state/worker.h"

#include <QDialog>

class QTextBrowser;

namespace apn {

struct Workspace;

/// The user's models, with the chosen one's card. It deletes itself when it closes.
class ModelCardDialog : public QDialog
{
    Q_OBJECT

public:
    ModelCardDialog(Workspace& workspace, QWidget* parent);

private:
    void showCard(const QString& path);

    QTextBrowser* m_card;
    std::stop_source m_request;
    Worker m_reader;
};

} // namespace apn

#pragma once

#include <QMenu>

namespace apn {

struct Workspace;

/// The ways to choose τ by a rule, and to keep it in the model.
class TauMenu : public QMenu
{
    Q_OBJECT

public:
    TauMenu(Workspace& workspace, QWidget* parent);

private:
    void askForRate();
    void report(const QString& problem);
    void save();

    Workspace* m_workspace;
};

} // namespace apn

#pragma once

#include <QDialog>

class QListWidget;

namespace apn {

struct Workspace;

/// The files that the workspace remembers, to change, forget or remake. It deletes itself when it closes.
class FigureListDialog : public QDialog
{
    Q_OBJECT

public:
    FigureListDialog(Workspace& workspace, QWidget* parent);

private:
    void refresh();
    void edit();

    Workspace* m_workspace;
    QListWidget* m_list;
};

} // namespace apn

#pragma once

#include <QFileDialog>
#include <QMenu>

namespace apn {

struct Workspace;

/// The ways to open something: files, a folder, the clipboard, recent files and the samples.
class OpenMenu : public QMenu
{
    Q_OBJECT

public:
    OpenMenu(Workspace& workspace, QWidget* parent);

private:
    void choose(QFileDialog::FileMode mode);
    void fillRecent(QMenu& menu);

    Workspace* m_workspace;
};

} // namespace apn

#pragma once

#include <QMenu>

namespace apn {

struct Workspace;

/// The ways to open something: files, a dataset, the clipboard, recent files, the samples and CUB's download.
class OpenMenu : public QMenu
{
    Q_OBJECT

public:
    OpenMenu(Workspace& workspace, QWidget* parent);

private:
    /// `files` is a name filter, or empty for a folder.
    void choose(const QString& title, const QString& files);
    void fillRecent(QMenu& menu);

    Workspace* m_workspace;
};

} // namespace apn

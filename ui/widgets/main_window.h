#pragma once

#include <QMainWindow>

namespace apn {

class DockLayout;
struct Workspace;

/// Lays the widgets out and builds the menus. What is shown and done lives in them and in the workspace.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    /// The workspace must outlive the window, which is made before the event loop next runs.
    explicit MainWindow(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* makeCentre(QWidget* photo);
    void saveWorkspace();
    void askAboutUnsaved(const QString& problem);

    Workspace* m_workspace;
    DockLayout* m_docks = nullptr;
    bool m_discardsWorkspace = false;
};

} // namespace apn

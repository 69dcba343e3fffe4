#pragma once

#include <QMainWindow>

namespace apn {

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
    QDockWidget* makeDock(const QString& name, const QString& title, QWidget* content);
    void arrangeDocks();
    void showAbout();

    Workspace* m_workspace;
    QDockWidget* m_attributes = nullptr;
    QDockWidget* m_threshold = nullptr;
    QDockWidget* m_reliability = nullptr;
};

} // namespace apn

#pragma once

#include <QMainWindow>

namespace apn {

class DockLayout;
struct AppState;

/// Lays the widgets out and builds the menus. What is shown and done lives in them and in the workspace.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    /// The workspace must outlive the window, which is made before the event loop next runs.
    explicit MainWindow(AppState& state, QWidget* parent = nullptr);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* makeCentre(QWidget* image, QWidget* exporting);
    void saveWorkspace();
    void askAboutUnsaved(const QString& problem);

    AppState* m_state;
    DockLayout* m_docks = nullptr;
    bool m_discardsWorkspace = false;
};

} // namespace apn

#pragma once

#include <QToolBar>

class QLabel;

namespace apn {

class ElidedLabel;
struct AppState;

/// The Open button, the steps through the folder or the browser, and the name of the image that is shown.
class NavigationToolBar : public QToolBar
{
    Q_OBJECT

public:
    NavigationToolBar(AppState& state, QMenu* openMenu, QWidget* parent = nullptr);

    /// At the end. Returns the actions that show and hide the buttons, without hiding these in the menus.
    QList<QAction*> addButtons(const QList<QAction*>& actions);
    /// After the Open button.
    void addActivities(const QList<QAction*>& activities);
    /// Previous and next.
    QList<QAction*> stepActions() const { return {m_previous, m_next}; }

private:
    QAction* addStep(int steps, const QString& text, Qt::Key key, Qt::ArrowType arrow);
    void refresh();

    AppState* m_state;
    QAction* m_previous = nullptr;
    QAction* m_next = nullptr;
    QLabel* m_position;
    ElidedLabel* m_title;
};

} // namespace apn

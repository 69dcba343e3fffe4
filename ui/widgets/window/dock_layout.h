#pragma once

#include <QElapsedTimer>
#include <QList>
#include <QObject>

class QAction;
class QDockWidget;
class QMainWindow;

namespace apn {

struct AppState;

class ExportablePanel;

/// What the user is doing. The window has an arrangement for each.
enum class Activity : std::uint8_t { Inspect, Browse, Find, Export };

/// Places the window's docks for the activity, and remembers how the user has changed each arrangement.
class DockLayout : public QObject
{
    Q_OBJECT

public:
    struct Panels
    {
        QWidget* browser;
        QWidget* attributes;
        ExportablePanel* threshold;
        ExportablePanel* reliability;
        QWidget* curves;
        QWidget* metrics;
        QWidget* classes;
        QWidget* why;
        QWidget* whatIf;
        QWidget* scores;
        QWidget* prototypes;
        QWidget* find;
    };

    DockLayout(QMainWindow& window, AppState& state, const Panels& panels);

    /// One per dock, which shows or hides it.
    QList<QAction*> toggleActions() const;
    /// Those of them for the further questions about one image.
    QList<QAction*> questionActions() const;
    /// One per activity, which switches to it.
    const QList<QAction*>& activityActions() const { return m_activities; }
    Activity activity() const { return m_activity; }
    void setActivity(Activity activity);
    void reset();
    void remember();

signals:
    void activityChanged(apn::Activity activity);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QDockWidget* makeDock(const char* name, const QString& title, QWidget* content);
    QList<QDockWidget*> allDocks() const;
    void addActivities();
    void arrangeForInspecting();
    void arrangeForBrowsing();
    void arrangeForFinding();
    void restore();
    bool isBrowsing() const { return m_activity == Activity::Browse; }
    const char* settingsKey() const;

    QMainWindow* m_window;
    AppState* m_state;
    QDockWidget* m_browser;
    QDockWidget* m_attributes;
    QDockWidget* m_threshold;
    QDockWidget* m_find;
    QList<QDockWidget*> m_analyses; ///< they share a place as tabs
    QList<QDockWidget*> m_ofImage;  ///< tabs behind the browser, and hidden at first while inspecting
    QList<QDockWidget*> m_ofSets;   ///< tabs behind the browser, and hidden without it
    QList<ExportablePanel*> m_compactable;
    QList<QAction*> m_activities;
    bool m_hasSets;
    Activity m_activity;
    bool m_trustsSaved; ///< the last layout that was restored did not end the program
    QElapsedTimer m_sinceShown;
};

} // namespace apn

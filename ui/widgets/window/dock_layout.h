#pragma once

#include <QElapsedTimer>
#include <QObject>

class QAction;
class QDockWidget;
class QMainWindow;

namespace apn {

struct AppState;

/// Places the window's docks, in one arrangement for single images and in another while sets are open, and
/// remembers both.
class DockLayout : public QObject
{
    Q_OBJECT

public:
    struct Panels
    {
        QWidget* browser;
        QWidget* attributes;
        QWidget* threshold;
        QWidget* reliability;
        QWidget* curves;
        QWidget* metrics;
        QWidget* classes;
        QWidget* why;
        QWidget* whatIf;
        QWidget* scores;
        QWidget* prototypes;
    };

    DockLayout(QMainWindow& window, AppState& state, const Panels& panels);

    /// One per dock, which shows or hides it.
    QList<QAction*> toggleActions() const;
    void reset();
    void remember();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QDockWidget* makeDock(const char* name, const QString& title, QWidget* content);
    QList<QDockWidget*> allDocks() const;
    void restore();
    const char* settingsKey() const { return m_browsing ? "window/browseLayout" : "window/layout"; }

    QMainWindow* m_window;
    AppState* m_state;
    QDockWidget* m_browser;
    QDockWidget* m_attributes;
    QDockWidget* m_threshold;
    QList<QDockWidget*> m_analyses; ///< they share a place as tabs
    QList<QDockWidget*> m_ofImage;  ///< tabs behind the attributes, or the browser where those have no column
    QList<QDockWidget*> m_ofSets;   ///< tabs behind the browser, and hidden without it
    bool m_browsing;
    bool m_trustsSaved; ///< the last layout that was restored did not end the program
    QElapsedTimer m_sinceShown;
};

} // namespace apn

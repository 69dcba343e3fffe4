#include "ui/widgets/dock_layout.h"

#include "ui/state/workspace.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QSettings>

namespace apn {

DockLayout::DockLayout(QMainWindow& window, Workspace& workspace, const Panels& panels)
    : QObject(&window)
    , m_window(&window)
    , m_workspace(&workspace)
    , m_browser(makeDock("browser", tr("Browser"), panels.browser))
    , m_attributes(makeDock("attributes", tr("Attributes"), panels.attributes))
    , m_threshold(makeDock("threshold", tr("Confidence and threshold"), panels.threshold))
    , m_analyses{makeDock("reliability", tr("Reliability"), panels.reliability),
                 makeDock("curves", tr("Curves"), panels.curves),
                 makeDock("metrics", tr("Metrics"), panels.metrics),
                 makeDock("classes", tr("Classes"), panels.classes)}
    , m_browsing(!workspace.library.sets().empty())
{
    window.setDockNestingEnabled(true);
    restore();
    connect(qobject_cast<QDockWidget*>(panels.metrics->parent()), &QDockWidget::visibilityChanged,
            &workspace.metrics, &MetricsState::setWatched);
    connect(&workspace.library, &Library::setsChanged, this, [this] {
        if (m_browsing == m_workspace->library.sets().empty()) {
            remember();
            m_browsing = !m_browsing;
            restore();
        }
    });
}

QDockWidget* DockLayout::makeDock(const char* name, const QString& title, QWidget* content)
{
    auto* dock = new QDockWidget(title, m_window);
    dock->setObjectName(name);
    dock->setWidget(content);
    return dock;
}

QList<QAction*> DockLayout::toggleActions() const
{
    QList<QAction*> actions;
    for (const QDockWidget* dock : QList{m_browser, m_attributes, m_threshold} + m_analyses) {
        actions.append(dock->toggleViewAction());
    }
    return actions;
}

void DockLayout::reset()
{
    // In columns, because on a laptop's screen it is height that the photograph lacks.
    constexpr int roomForFourColumns = 1750;
    const bool attributesApart = !m_browsing || m_window->width() >= roomForFourColumns;
    QDockWidget* first = m_analyses.front();
    for (QDockWidget* dock : QList{m_browser, m_attributes, m_threshold} + m_analyses) {
        dock->setFloating(false);
        m_window->removeDockWidget(dock);
    }
    m_window->addDockWidget(Qt::LeftDockWidgetArea, m_browser);
    m_window->addDockWidget(Qt::RightDockWidgetArea, attributesApart ? m_attributes : m_threshold);
    if (attributesApart) {
        m_window->splitDockWidget(m_attributes, m_threshold, Qt::Horizontal);
    }
    m_window->splitDockWidget(m_threshold, first, Qt::Vertical);
    for (QDockWidget* dock : attributesApart ? m_analyses.sliced(1) : m_analyses.sliced(1) << m_attributes) {
        m_window->tabifyDockWidget(first, dock);
    }
    for (QDockWidget* dock : QList{m_attributes, m_threshold} + m_analyses) {
        dock->show();
    }
    m_browser->setVisible(m_browsing);
    first->raise();

    const int column = std::clamp(m_window->width() / 4, 300, 420);
    m_window->resizeDocks({m_browser, m_threshold}, {column + 60, column + (attributesApart ? 0 : 40)},
                          Qt::Horizontal);
    if (attributesApart) {
        m_window->resizeDocks({m_attributes, m_threshold}, {std::min(column, 350), column}, Qt::Horizontal);
    }
    m_window->resizeDocks({m_threshold, first}, {520, 480}, Qt::Vertical);
}

void DockLayout::restore()
{
    reset();
    const QByteArray ofWorkspace = m_browsing ? m_workspace->keeper.layout() : QByteArray();
    m_window->restoreState(ofWorkspace.isEmpty() ? m_workspace->settings->value(settingsKey()).toByteArray()
                                                 : ofWorkspace);
    if (m_browsing) {
        m_browser->show();
    }
}

void DockLayout::remember()
{
    // Before the window shows, the docks have no sizes worth keeping.
    if (!m_window->isVisible()) {
        return;
    }
    m_workspace->settings->setValue(settingsKey(), m_window->saveState());
    if (m_browsing) {
        m_workspace->keeper.setLayout(m_window->saveState());
    }
}

} // namespace apn

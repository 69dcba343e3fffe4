#include "ui/widgets/window/dock_layout.h"

#include "ui/state/wiring/app_state.h"

#include <QCryptographicHash>
#include <QDockWidget>
#include <QEvent>
#include <QMainWindow>
#include <QSettings>
#include <QTimer>

namespace apn {
namespace {

/// A saved layout of another number lacks some docks, and is passed over.
constexpr int layoutVersion = 1;

/// It is set while a layout is being applied, so it is found at a start only if that was the program's end.
constexpr const char* restoringKey = "window/restoringLayout";

/// Qt trusts the numbers in a layout, so we save it behind a checksum.
QByteArray sealed(const QByteArray& state)
{
    return "APN" + QCryptographicHash::hash(state, QCryptographicHash::Md5) + state;
}

/// Empty if it is damaged. A workspace before version 4 has Qt's own bytes.
QByteArray unsealed(const QByteArray& saved)
{
    if (!saved.startsWith("APN")) {
        return saved;
    }
    const QByteArray state = saved.mid(sealed({}).size());
    return sealed(state) == saved ? state : QByteArray();
}

} // namespace

DockLayout::DockLayout(QMainWindow& window, AppState& state, const Panels& panels)
    : QObject(&window)
    , m_window(&window)
    , m_state(&state)
    , m_browser(makeDock("browser", tr("Browser"), panels.browser))
    , m_attributes(makeDock("attributes", tr("Attributes"), panels.attributes))
    , m_threshold(makeDock("threshold", tr("Confidence and threshold"), panels.threshold))
    , m_analyses{makeDock("reliability", tr("Reliability"), panels.reliability),
                 makeDock("curves", tr("Curves"), panels.curves),
                 makeDock("metrics", tr("Metrics"), panels.metrics),
                 makeDock("classes", tr("Classes"), panels.classes)}
    , m_ofImage{makeDock("why", tr("Why this class"), panels.why),
                makeDock("whatIf", tr("What if"), panels.whatIf)}
    , m_ofSets{makeDock("scores", tr("Scores"), panels.scores),
               makeDock("prototypes", tr("Prototypes"), panels.prototypes)}
    , m_browsing(!state.openSets.sets().empty())
    , m_trustsSaved(!state.settings->contains(restoringKey))
{
    state.settings->remove(restoringKey);
    window.installEventFilter(this);
    window.setDockNestingEnabled(true);
    restore();
    connect(qobject_cast<QDockWidget*>(panels.metrics->parent()), &QDockWidget::visibilityChanged,
            &state.metrics, &MetricsState::setWatched);
    connect(&state.openSets, &OpenSets::setsChanged, this, [this] {
        if (m_browsing == m_state->openSets.sets().empty()) {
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
    connect(dock->toggleViewAction(), &QAction::triggered, dock, &QWidget::raise);
    return dock;
}

QList<QDockWidget*> DockLayout::allDocks() const
{
    return QList{m_browser, m_attributes, m_threshold} + m_analyses + m_ofImage + m_ofSets;
}

QList<QAction*> DockLayout::toggleActions() const
{
    QList<QAction*> actions;
    for (const QDockWidget* dock : allDocks()) {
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
    for (QDockWidget* dock : allDocks()) {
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
    for (QDockWidget* dock : m_ofImage) {
        m_window->tabifyDockWidget(attributesApart ? m_attributes : m_browser, dock);
    }
    for (QDockWidget* dock : m_ofSets) {
        m_window->tabifyDockWidget(m_browsing ? m_browser : m_attributes, dock);
    }
    for (QDockWidget* dock : allDocks()) {
        dock->setVisible(m_browsing || (dock != m_browser && !m_ofSets.contains(dock)));
    }
    for (QDockWidget* dock : {m_attributes, m_browser, first}) {
        dock->raise();
    }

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
    QSettings& settings = *m_state->settings;
    const QByteArray ofWorkspace = m_browsing ? m_state->keeper.layout() : QByteArray();
    const QByteArray state =
        unsealed(ofWorkspace.isEmpty() ? settings.value(settingsKey()).toByteArray() : ofWorkspace);
    // For a hidden window that is to be maximised, Qt keeps pointers into the layout, which the next reset()
    // frees.
    if (state.isEmpty() || !m_trustsSaved || !m_window->isVisible()) {
        return;
    }
    settings.setValue(restoringKey, true);
    settings.sync();
    m_window->restoreState(state, layoutVersion);
    if (m_browsing) {
        m_browser->show();
    }
    settings.remove(restoringKey);
    settings.sync();
}

bool DockLayout::eventFilter(QObject* /*watched*/, QEvent* event)
{
    constexpr qint64 settlingMilliseconds = 1000;
    if (event->type() == QEvent::Show && !m_sinceShown.isValid()) {
        m_sinceShown.start();
        restore();
    } else if (event->type() == QEvent::Resize && m_sinceShown.isValid() &&
               !m_sinceShown.hasExpired(settlingMilliseconds) &&
               (m_window->isMaximized() || m_window->isFullScreen())) {
        // The window manager gives it its size only after it has shown.
        QTimer::singleShot(0, this, &DockLayout::restore);
    }
    return false;
}

void DockLayout::remember()
{
    // Before the window shows, the docks have no sizes worth keeping.
    if (!m_window->isVisible()) {
        return;
    }
    m_state->settings->setValue(settingsKey(), sealed(m_window->saveState(layoutVersion)));
    if (m_browsing) {
        m_state->keeper.setLayout(sealed(m_window->saveState(layoutVersion)));
    }
}

} // namespace apn

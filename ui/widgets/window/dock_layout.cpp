#include "ui/widgets/window/dock_layout.h"

#include "ui/state/wiring/app_state.h"
#include "ui/widgets/common/exportable_panel.h"

#include <QActionGroup>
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
    , m_find(makeDock("find", tr("Find"), panels.find))
    , m_analyses{makeDock("reliability", tr("Reliability"), panels.reliability),
                 makeDock("curves", tr("Curves"), panels.curves),
                 makeDock("metrics", tr("Metrics"), panels.metrics),
                 makeDock("classes", tr("Classes"), panels.classes)}
    , m_ofImage{makeDock("why", tr("Why this class"), panels.why),
                makeDock("whatIf", tr("What if"), panels.whatIf)}
    , m_ofSets{makeDock("scores", tr("Scores"), panels.scores),
               makeDock("prototypes", tr("Prototypes"), panels.prototypes)}
    , m_compactable{panels.threshold, panels.reliability}
    , m_hasSets(!state.openSets.sets().empty())
    , m_activity(m_hasSets ? Activity::Browse : Activity::Inspect)
    , m_trustsSaved(!state.settings->contains(restoringKey))
{
    state.settings->remove(restoringKey);
    for (QWidget* panel : {panels.why, panels.whatIf}) {
        panel->setMinimumWidth(panel->fontMetrics().horizontalAdvance(u'0') * 44);
    }
    window.installEventFilter(this);
    window.setDockNestingEnabled(true);
    addActivities();
    restore();

    connect(qobject_cast<QDockWidget*>(panels.metrics->parent()), &QDockWidget::visibilityChanged,
            &state.metrics, &MetricsState::setWatched);
    connect(&state.openSets, &OpenSets::setsChanged, this, [this] {
        if (const bool hasSets = !m_state->openSets.sets().empty();
            std::exchange(m_hasSets, hasSets) != hasSets) {
            setActivity(hasSets ? Activity::Browse : Activity::Inspect);
        }
    });
    connect(&state.openSets, &OpenSets::setOpened, this, [this] { setActivity(Activity::Browse); });
    connect(&state.find, &FindState::asked, this, [this] {
        if (!m_find->isVisible()) {
            setActivity(Activity::Find);
            m_find->show();
        }
        m_find->raise();
    });
    connect(&state.inspector, &Inspector::opened, this, [this] {
        if (!m_hasSets || m_activity == Activity::Export) {
            setActivity(Activity::Inspect);
        }
    });
}

void DockLayout::addActivities()
{
    auto* group = new QActionGroup(this);
    const auto add = [&](Activity activity, const QString& text, Qt::Key key, const QString& toolTip) {
        QAction* action = m_activities.emplace_back(group->addAction(text));
        action->setCheckable(true);
        action->setChecked(activity == m_activity);
        action->setShortcut(key);
        action->setToolTip(toolTip);
        connect(action, &QAction::triggered, this, [this, activity] { setActivity(activity); });
    };
    add(Activity::Inspect, tr("I&nspect"), Qt::Key_F5, tr("Look closely at one image (F5)"));
    add(Activity::Browse, tr("&Browse"), Qt::Key_F6, tr("Go through a dataset by confidence (F6)"));
    add(Activity::Find, tr("Fin&d"), Qt::Key_F8,
        tr("Find look-alikes, duplicates, wrong labels and weak spots (F8)"));
    add(Activity::Export, tr("E&xport"), Qt::Key_F7, tr("Make figures and tables for a paper (F7)"));
}

void DockLayout::setActivity(Activity activity)
{
    if (activity != m_activity) {
        remember();
        m_activity = activity;
        m_activities[static_cast<int>(activity)]->setChecked(true);
        // The page and the docks must not be there together, or the window would grow to hold both.
        if (activity == Activity::Export) {
            restore();
        }
        emit activityChanged(activity);
        if (activity != Activity::Export) {
            restore();
        }
    }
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
    return QList{m_browser, m_attributes, m_threshold} + m_analyses + m_ofImage + m_ofSets + QList{m_find};
}

const char* DockLayout::settingsKey() const
{
    return std::array{"window/inspectLayout", "window/browseLayout", "window/findLayout"}.at(
        static_cast<std::size_t>(m_activity));
}

QList<QAction*> DockLayout::toggleActions() const
{
    QList<QAction*> actions;
    for (const QDockWidget* dock : allDocks()) {
        actions.append(dock->toggleViewAction());
    }
    return actions;
}

QList<QAction*> DockLayout::questionActions() const
{
    return {m_ofImage.front()->toggleViewAction(), m_ofImage.back()->toggleViewAction()};
}

void DockLayout::reset()
{
    for (QDockWidget* dock : allDocks()) {
        dock->setFloating(false);
        m_window->removeDockWidget(dock);
    }
    for (ExportablePanel* panel : std::as_const(m_compactable)) {
        panel->setCompact(m_activity == Activity::Inspect);
    }
    if (isBrowsing()) {
        arrangeForBrowsing();
    } else if (m_activity == Activity::Find) {
        arrangeForFinding();
    } else {
        arrangeForInspecting();
    }
}

void DockLayout::arrangeForInspecting()
{
    QDockWidget* reliability = m_analyses.front();
    m_window->addDockWidget(Qt::LeftDockWidgetArea, m_browser);
    for (QDockWidget* dock : {m_attributes, m_threshold, reliability}) {
        m_window->addDockWidget(Qt::RightDockWidgetArea, dock);
    }
    // The hidden ones have a place too, for when the user shows them.
    for (QDockWidget* dock : m_ofImage + m_ofSets + m_analyses.sliced(1) + QList{m_find}) {
        m_window->tabifyDockWidget(m_browser, dock);
    }
    const QList<QDockWidget*> shown{m_attributes, m_threshold, reliability};
    for (QDockWidget* dock : allDocks()) {
        dock->setVisible(m_activity == Activity::Inspect && shown.contains(dock));
    }
    m_window->resizeDocks({m_attributes}, {std::clamp(m_window->width() / 4, 320, 420)}, Qt::Horizontal);
    const int height = m_window->height();
    m_window->resizeDocks({m_attributes, m_threshold, reliability},
                          {height * 36 / 100, height * 34 / 100, height * 3 / 10}, Qt::Vertical);
}

void DockLayout::arrangeForBrowsing()
{
    QDockWidget* reliability = m_analyses.front();
    m_window->addDockWidget(Qt::LeftDockWidgetArea, m_browser);
    m_window->addDockWidget(Qt::RightDockWidgetArea, m_threshold);
    m_window->addDockWidget(Qt::RightDockWidgetArea, reliability);
    for (QDockWidget* dock : m_analyses.sliced(1) + QList{m_attributes, m_find}) {
        m_window->tabifyDockWidget(reliability, dock);
    }
    for (QDockWidget* dock : m_ofSets + m_ofImage) {
        m_window->tabifyDockWidget(m_browser, dock);
    }
    for (QDockWidget* dock : allDocks()) {
        dock->setVisible(dock != m_find);
    }
    m_browser->raise();
    reliability->raise();
    m_window->resizeDocks({m_browser, m_threshold},
                          {m_window->width() * 2 / 5, std::clamp(m_window->width() / 4, 390, 440)},
                          Qt::Horizontal);
    m_window->resizeDocks({m_threshold, reliability}, {520, 480}, Qt::Vertical);
}

void DockLayout::arrangeForFinding()
{
    m_window->addDockWidget(Qt::LeftDockWidgetArea, m_browser);
    m_window->addDockWidget(Qt::RightDockWidgetArea, m_find);
    for (QDockWidget* dock : allDocks()) {
        if (dock != m_browser && dock != m_find) {
            m_window->tabifyDockWidget(m_find, dock);
        }
        dock->setVisible(dock == m_browser || dock == m_find);
    }
    m_window->resizeDocks({m_browser, m_find}, {m_window->width() * 32 / 100, m_window->width() * 36 / 100},
                          Qt::Horizontal);
}

void DockLayout::restore()
{
    reset();
    if (m_activity == Activity::Export) {
        return;
    }
    QSettings& settings = *m_state->settings;
    const QByteArray ofWorkspace = isBrowsing() ? m_state->keeper.layout() : QByteArray();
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
    if (isBrowsing()) {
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
    if (!m_window->isVisible() || m_activity == Activity::Export) {
        return;
    }
    m_state->settings->setValue(settingsKey(), sealed(m_window->saveState(layoutVersion)));
    if (isBrowsing()) {
        m_state->keeper.setLayout(sealed(m_window->saveState(layoutVersion)));
    }
}

} // namespace apn

#include "ui/widgets/window/main_window.h"

#include "ui/state/wiring/app_state.h"
#include "ui/widgets/analysis/class_panel.h"
#include "ui/widgets/analysis/curves_panel.h"
#include "ui/widgets/analysis/metrics_panel.h"
#include "ui/widgets/analysis/prototype_panel.h"
#include "ui/widgets/analysis/reliability_panel.h"
#include "ui/widgets/analysis/scores_panel.h"
#include "ui/widgets/analysis/tau_menu.h"
#include "ui/widgets/analysis/threshold_panel.h"
#include "ui/widgets/browse/browse_menu.h"
#include "ui/widgets/browse/browser_panel.h"
#include "ui/widgets/common/file_dialogs.h"
#include "ui/widgets/editing/prototype_dialog.h"
#include "ui/widgets/export/export_menu.h"
#include "ui/widgets/export/export_page.h"
#include "ui/widgets/finding/find_panel.h"
#include "ui/widgets/inspect/attribute_panel.h"
#include "ui/widgets/inspect/image_view.h"
#include "ui/widgets/inspect/overlay_controls.h"
#include "ui/widgets/inspect/photo_view.h"
#include "ui/widgets/inspect/what_if_panel.h"
#include "ui/widgets/inspect/why_panel.h"
#include "ui/widgets/models/model_menu.h"
#include "ui/widgets/window/columns_banner.h"
#include "ui/widgets/window/dock_layout.h"
#include "ui/widgets/window/help_menu.h"
#include "ui/widgets/window/navigation_toolbar.h"
#include "ui/widgets/window/offer_banner.h"
#include "ui/widgets/window/open_menu.h"
#include "ui/widgets/window/panel_menu.h"
#include "ui/widgets/window/runner_banner.h"
#include "ui/widgets/window/status_bar.h"
#include "ui/widgets/window/task_banner.h"
#include "ui/widgets/window/theme_menu.h"

#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QVBoxLayout>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr const char* geometryKey = "window/geometry";

Banner* makeProblemBanner(Inspector& inspector)
{
    auto* banner = new Banner;
    banner->setObjectName("problemBanner");
    const QPushButton* dismiss =
        banner->addButton(MainWindow::tr("Dismiss"), MainWindow::tr("Hide this message"));
    QObject::connect(dismiss, &QPushButton::clicked, &inspector, &Inspector::dismissProblem);
    QObject::connect(&inspector, &Inspector::problemChanged, banner,
                     [&inspector, banner] { banner->setMessage(inspector.problem()); });
    return banner;
}

void addEditing(QMenu& menu, AppState& state, QWidget* window)
{
    const auto openEditor = [&state, window] {
        auto* dialog = new PrototypeDialog(
            {.runner = state.runner, .thumbnails = state.thumbnails, .models = state.models}, window);
        dialog->open();
        const std::optional<Explanation>& explanation = state.inspector.current().explanation;
        dialog->select(state.heatmaps.selectedAttribute().value_or(
            explanation ? explanation->attributeRanking.front() : 0));
        return dialog;
    };
    menu.addSeparator();
    QAction* edit = menu.addAction(MainWindow::tr("&Edit Prototypes…"), window, openEditor);
    QAction* teach = menu.addAction(MainWindow::tr("Teach an &Attribute…"), window,
                                    [openEditor] { openEditor()->teach(); });
    edit->setToolTip(MainWindow::tr("Rename, mute, merge and delete prototypes"));
    teach->setToolTip(MainWindow::tr("Add a prototype by pointing at it in a few photographs"));
    const auto refresh = [&state, edit, teach] {
        // A task may end by switching the model.
        edit->setEnabled(state.runner.status() == ModelRunner::Status::Ready && !state.tasks.isRunning());
        teach->setEnabled(edit->isEnabled());
    };
    QObject::connect(&state.runner, &ModelRunner::statusChanged, &menu, refresh);
    QObject::connect(&state.tasks, &TaskRunner::changed, &menu, refresh);
    refresh();
}

} // namespace

MainWindow::MainWindow(AppState& state, QWidget* parent)
    : QMainWindow(parent)
    , m_state(&state)
{
    setWindowTitle(u"APN Scope"_s);
    setWindowIcon(QIcon(u":/icon.svg"_s));
    setAcceptDrops(true);
    connect(&state.inspector, &Inspector::photoChanged, this, [this] {
        // Qt would take "[*]" in a file's name for its own placeholder.
        setWindowTitle(QString(m_state->inspector.current().title).replace(u"[*]"_s, u"[*][*]"_s) +
                       u" – APN Scope");
    });

    resize(QSize(1500, 900).boundedTo(screen()->availableSize() - QSize(0, 30)));
    restoreGeometry(state.settings->value(geometryKey).toByteArray());

    auto* openMenu = new OpenMenu(state, this);
    auto* browseMenu = new BrowseMenu({.openSets = state.openSets,
                                       .tags = state.tags,
                                       .edits = state.edits,
                                       .browse = state.browse,
                                       .selection = state.selection,
                                       .tasks = state.tasks},
                                      this);
    auto* tauMenu = new TauMenu(
        {.runner = state.runner, .browse = state.browse, .threshold = state.threshold, .tasks = state.tasks},
        this);
    auto* image = new ImageView(
        {.runner = state.runner, .inspector = state.inspector, .threshold = state.threshold}, state.heatmaps);
    auto* attributes = new AttributePanel(
        {.runner = state.runner, .inspector = state.inspector, .heatmaps = state.heatmaps});
    auto* browser = new BrowserPanel({.openSets = state.openSets,
                                      .tags = state.tags,
                                      .browse = state.browse,
                                      .selection = state.selection,
                                      .threshold = state.threshold,
                                      .thumbnails = state.thumbnails,
                                      .keeper = state.keeper,
                                      .settings = *state.settings},
                                     *browseMenu);
    const QList<QAction*>& labelEdits = browseMenu->labelMenu()->edits();
    auto* find = new FindPanel({.find = state.find,
                                .browse = state.browse,
                                .selection = state.selection,
                                .thumbnails = state.thumbnails,
                                .tasks = state.tasks,
                                .exports = state.exports,
                                .inspect = std::bind_front(&AppState::inspect, &state)},
                               labelEdits);
    // Only here does a plain letter edit a label, and not in a box that the user types into.
    browser->addImageActions(QList{find->likeAction()} + labelEdits);
    const LinkedPanel::Parts linked{.openSets = state.openSets,
                                    .browse = state.browse,
                                    .threshold = state.threshold,
                                    .tasks = state.tasks,
                                    .exports = state.exports};
    const DockLayout::Panels panels{
        .browser = browser,
        .attributes = attributes,
        .threshold = new ThresholdPanel(linked, tauMenu),
        .reliability = new ReliabilityPanel(linked, state.reviews),
        .curves = new CurvesPanel(linked),
        .metrics = new MetricsPanel(linked, state.metrics),
        .classes = new ClassPanel(linked, state.inspector),
        .why = new WhyPanel({.runner = state.runner,
                             .inspector = state.inspector,
                             .threshold = state.threshold,
                             .tasks = state.tasks,
                             .exports = state.exports}),
        .whatIf = new WhatIfPanel({.runner = state.runner,
                                   .inspector = state.inspector,
                                   .heatmaps = state.heatmaps,
                                   .threshold = state.threshold,
                                   .whatIf = state.whatIf}),
        .scores = new ScoresPanel(linked, state.inspector, state.reviews),
        .prototypes = new PrototypePanel(linked, state.runner, state.heatmaps, state.reviews,
                                         std::bind_front(&AppState::inspect, &state)),
        .find = find};
    const ExportMenu::Parts exporting{.inspector = state.inspector,
                                      .browse = state.browse,
                                      .exports = state.exports,
                                      .settings = *state.settings};
    auto* exportMenu = new ExportMenu(
        exporting,
        {panels.reliability->actions().front(), panels.threshold->actions().front(),
         panels.curves->actions().front(), panels.scores->actions().back()},
        {panels.why->actions().front(), panels.metrics->actions().front(), panels.classes->actions().front(),
         panels.scores->actions().front(), panels.prototypes->actions().front()},
        this);
    browseMenu->exportMenu()->insertActions(browseMenu->exportMenu()->actions().front(),
                                            exportMenu->pictureActions());
    auto* navigation = new NavigationToolBar(state, openMenu);
    addToolBar(navigation);
    auto* exportPage = new ExportPage(exporting, *exportMenu);
    setCentralWidget(makeCentre(image, exportPage));
    setStatusBar(new StatusBar(state));
    m_docks = new DockLayout(*this, state, panels);
    navigation->addActivities(m_docks->activityActions());
    const QList<QAction*> questions = navigation->addButtons(m_docks->questionActions());
    QAction* overlay = navigation->addWidget(new OverlayControls(state.heatmaps));
    const auto showActivity = [=](Activity activity) {
        image->setVisible(activity != Activity::Export);
        overlay->setVisible(activity != Activity::Export);
        exportPage->setVisible(activity == Activity::Export);
        for (QAction* question : questions) {
            question->setVisible(activity == Activity::Inspect);
        }
    };
    connect(m_docks, &DockLayout::activityChanged, this, showActivity);
    showActivity(m_docks->activity());
    connect(&browser->view(), &BrowserView::inspectionRequested, m_docks,
            [this] { m_docks->setActivity(Activity::Inspect); });

    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addActions(openMenu->actions());
    addColumnsMenu(*file, state.openSets, this);
    file->addSeparator();
    file->addAction(tr("Save Workspace &As…"), Qt::CTRL | Qt::Key_S, this, &MainWindow::saveWorkspace);
    file->addSeparator();
    file->addActions(navigation->stepActions());
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    edit->addActions(browseMenu->labelMenu()->history());
    edit->addSeparator();
    edit->addActions(attributes->actions());
    edit->addMenu(tr("&What If"))->addActions(panels.whatIf->actions());

    QMenu* view = menuBar()->addMenu(tr("&View"));
    view->addActions(m_docks->activityActions());
    view->addSeparator();
    view->addActions(image->photo().actions());
    view->addSeparator();
    view->addAction(tr("Show &Top Three"), Qt::Key_Escape, this,
                    [this] { m_state->heatmaps.selectAttribute(std::nullopt); });
    view->addAction(image->verdict().actions().front());
    view->addSeparator();
    view->addMenu(new ThemeMenu(*state.settings, this));
    view->addMenu(tr("&Panels"))->addActions(m_docks->toggleActions());
    view->addAction(tr("Reset &Layout"), m_docks, &DockLayout::reset);

    browseMenu->addActions(browser->actions());
    menuBar()->addMenu(browseMenu);
    menuBar()->addMenu(find->menu());
    menuBar()->addMenu(tauMenu);
    auto* modelMenu = new ModelMenu({.runner = state.runner,
                                     .inspector = state.inspector,
                                     .openSets = state.openSets,
                                     .threshold = state.threshold,
                                     .thumbnails = state.thumbnails,
                                     .tasks = state.tasks,
                                     .exports = state.exports,
                                     .models = state.models,
                                     .open = [&state](const QStringList& paths) { state.open(paths); }},
                                    this);
    modelMenu->addAction(image->verdict().actions().back());
    addEditing(*modelMenu, state, this);
    menuBar()->addMenu(modelMenu);
    menuBar()->addMenu(exportMenu);
    menuBar()->addMenu(new PanelMenu(*this));
    menuBar()->addMenu(new HelpMenu(*this));
    image->photo().setFocus();
}

QWidget* MainWindow::makeCentre(QWidget* image, QWidget* exporting)
{
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins(8, 6, 2, 0);
    layout->addWidget(new RunnerBanner(m_state->runner));
    layout->addWidget(makeProblemBanner(m_state->inspector));
    layout->addWidget(new TaskBanner(m_state->tasks));
    layout->addWidget(new ColumnsBanner(m_state->openSets));
    layout->addWidget(new OfferBanner(*m_state));
    layout->addWidget(image, 1);
    layout->addWidget(exporting, 1);
    return centre;
}

void MainWindow::saveWorkspace()
{
    chooseNewFile(this, tr("Save Workspace As"), u"workspace.apnspace"_s, [this](const QString& path) {
        m_docks->remember();
        m_state->keeper.saveAs(path);
    });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    // Never as a move, after which a file manager would delete the file.
    if (AppState::canOpen(*event->mimeData()) && event->possibleActions().testFlag(Qt::CopyAction)) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    m_state->open(*event->mimeData());
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_state->settings->setValue(geometryKey, saveGeometry());
    m_docks->remember();
    const QString problem = m_discardsWorkspace ? QString() : m_state->keeper.flush();
    event->setAccepted(problem.isEmpty());
    if (!problem.isEmpty()) {
        askAboutUnsaved(problem);
    }
}

void MainWindow::askAboutUnsaved(const QString& problem)
{
    auto* question = new QMessageBox(
        QMessageBox::Warning, tr("The Workspace Is Not Saved"),
        tr("The latest tags, edits, τ and remembered figures would be lost.\n\n%1").arg(problem),
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setTextFormat(Qt::PlainText);
    question->button(QMessageBox::Save)->setText(tr("Save &Elsewhere…"));
    connect(
        question, &QDialog::finished, this,
        [this](int answer) {
            if (answer == QMessageBox::Save) {
                saveWorkspace();
            } else if (answer == QMessageBox::Discard) {
                m_discardsWorkspace = true;
                close();
            }
        },
        Qt::QueuedConnection);
    question->open();
}

} // namespace apn

#include "ui/widgets/main_window.h"

#include "ui/state/workspace.h"
#include "ui/widgets/attribute_panel.h"
#include "ui/widgets/browse_menu.h"
#include "ui/widgets/browser_panel.h"
#include "ui/widgets/class_panel.h"
#include "ui/widgets/curves_panel.h"
#include "ui/widgets/dock_layout.h"
#include "ui/widgets/engine_banner.h"
#include "ui/widgets/export_menu.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/heatmap_strip.h"
#include "ui/widgets/help_menu.h"
#include "ui/widgets/metrics_panel.h"
#include "ui/widgets/model_menu.h"
#include "ui/widgets/navigation_toolbar.h"
#include "ui/widgets/open_menu.h"
#include "ui/widgets/overlay_controls.h"
#include "ui/widgets/panel_menu.h"
#include "ui/widgets/photo_caption.h"
#include "ui/widgets/photo_view.h"
#include "ui/widgets/prototype_panel.h"
#include "ui/widgets/reliability_panel.h"
#include "ui/widgets/scores_panel.h"
#include "ui/widgets/status_bar.h"
#include "ui/widgets/task_banner.h"
#include "ui/widgets/tau_menu.h"
#include "ui/widgets/threshold_panel.h"
#include "ui/widgets/verdict_panel.h"
#include "ui/widgets/what_if_panel.h"
#include "ui/widgets/why_panel.h"

#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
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

} // namespace

MainWindow::MainWindow(Workspace& workspace, QWidget* parent)
    : QMainWindow(parent)
    , m_workspace(&workspace)
{
    setWindowTitle(u"APN Scope"_s);
    setWindowIcon(QIcon(u":/icon.svg"_s));
    setAcceptDrops(true);
    connect(&workspace.inspector, &Inspector::photoChanged, this, [this] {
        // Qt would take "[*]" in a file's name for its own placeholder.
        setWindowTitle(QString(m_workspace->inspector.current().title).replace(u"[*]"_s, u"[*][*]"_s) +
                       u" – APN Scope");
    });

    resize(QSize(1500, 900).boundedTo(screen()->availableSize() - QSize(0, 30)));
    restoreGeometry(workspace.settings->value(geometryKey).toByteArray());

    auto* openMenu = new OpenMenu(workspace, this);
    auto* browseMenu = new BrowseMenu(workspace, this);
    auto* tauMenu = new TauMenu(workspace, this);
    auto* photo = new PhotoView(workspace);
    auto* attributes = new AttributePanel(workspace);
    auto* browser = new BrowserPanel(workspace, *browseMenu);
    const DockLayout::Panels panels{.browser = browser,
                                    .attributes = attributes,
                                    .threshold = new ThresholdPanel(workspace, tauMenu),
                                    .reliability = new ReliabilityPanel(workspace),
                                    .curves = new CurvesPanel(workspace),
                                    .metrics = new MetricsPanel(workspace),
                                    .classes = new ClassPanel(workspace),
                                    .why = new WhyPanel(workspace),
                                    .whatIf = new WhatIfPanel(workspace),
                                    .scores = new ScoresPanel(workspace),
                                    .prototypes = new PrototypePanel(workspace)};
    auto* exportMenu = new ExportMenu(
        workspace,
        {panels.reliability->actions().front(), panels.threshold->actions().front(),
         panels.curves->actions().front(), panels.scores->actions().back()},
        {panels.why->actions().front(), panels.metrics->actions().front(), panels.classes->actions().front(),
         panels.scores->actions().front(), panels.prototypes->actions().front()},
        this);
    browseMenu->exportMenu()->insertActions(browseMenu->exportMenu()->actions().front(),
                                            exportMenu->pictureActions());
    auto* navigation = new NavigationToolBar(workspace, openMenu);
    navigation->addWidget(new OverlayControls(workspace.heatmaps));
    navigation->addMenuButton(exportMenu, tr("Export"), tr("Figures, tables and a whole report for a paper"));
    addToolBar(navigation);
    setCentralWidget(makeCentre(photo));
    setStatusBar(new StatusBar(workspace));
    m_docks = new DockLayout(*this, workspace, panels);

    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addActions(openMenu->actions());
    file->addSeparator();
    file->addAction(tr("Save Workspace &As…"), Qt::CTRL | Qt::Key_S, this, &MainWindow::saveWorkspace);
    file->addSeparator();
    file->addActions(navigation->stepActions());
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    edit->addActions(attributes->actions());
    edit->addMenu(tr("&What If"))->addActions(panels.whatIf->actions());

    QMenu* view = menuBar()->addMenu(tr("&View"));
    view->addActions(photo->actions());
    view->addSeparator();
    view->addAction(tr("Show &Top Three"), Qt::Key_Escape, this,
                    [this] { m_workspace->heatmaps.selectAttribute(std::nullopt); });
    view->addSeparator();
    view->addActions(m_docks->toggleActions());
    view->addAction(tr("Reset &Layout"), m_docks, &DockLayout::reset);

    browseMenu->addActions(browser->actions());
    menuBar()->addMenu(browseMenu);
    menuBar()->addMenu(tauMenu);
    menuBar()->addMenu(new ModelMenu(workspace, this));
    menuBar()->addMenu(exportMenu);
    menuBar()->addMenu(new PanelMenu(*this));
    menuBar()->addMenu(new HelpMenu(*this));
    photo->setFocus();
}

QWidget* MainWindow::makeCentre(QWidget* photo)
{
    auto* upper = new QWidget;
    auto* upperLayout = new QVBoxLayout(upper);
    upperLayout->setContentsMargins({});
    upperLayout->setSpacing(2);
    upperLayout->addWidget(photo, 1);
    upperLayout->addWidget(new PhotoCaption(*m_workspace));

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(upper);
    splitter->addWidget(new HeatmapStrip(*m_workspace));
    splitter->setSizes({700, 300}); // as a proportion

    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins(8, 6, 2, 0);
    layout->addWidget(new EngineBanner(m_workspace->engine));
    layout->addWidget(makeProblemBanner(m_workspace->inspector));
    layout->addWidget(new TaskBanner(m_workspace->tasks));
    layout->addWidget(new VerdictPanel(*m_workspace));
    layout->addWidget(splitter, 1);
    return centre;
}

void MainWindow::saveWorkspace()
{
    chooseNewFile(this, tr("Save Workspace As"), u"workspace.apnspace"_s, [this](const QString& path) {
        m_docks->remember();
        m_workspace->keeper.saveAs(path);
    });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    // Never as a move, after which a file manager would delete the file.
    if (Workspace::canOpen(*event->mimeData()) && event->possibleActions().testFlag(Qt::CopyAction)) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    m_workspace->open(*event->mimeData());
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_workspace->settings->setValue(geometryKey, saveGeometry());
    m_docks->remember();
    const QString problem = m_discardsWorkspace ? QString() : m_workspace->keeper.flush();
    event->setAccepted(problem.isEmpty());
    if (!problem.isEmpty()) {
        askAboutUnsaved(problem);
    }
}

void MainWindow::askAboutUnsaved(const QString& problem)
{
    auto* question =
        new QMessageBox(QMessageBox::Warning, tr("The Workspace Is Not Saved"),
                        tr("The latest tags, τ and remembered figures would be lost.\n\n%1").arg(problem),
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

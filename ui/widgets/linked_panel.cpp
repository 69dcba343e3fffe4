#include "ui/widgets/linked_panel.h"

#include "ui/figures/themed_plot.h"
#include "ui/state/workspace.h"
#include "ui/widgets/filter_label.h"

#include <QToolButton>

namespace apn {

LinkedPanel::LinkedPanel(Workspace& workspace, QWidget* parent)
    : QWidget(parent)
    , m_workspace(&workspace)
    , m_column(new QVBoxLayout(this))
    , m_controls(new QHBoxLayout)
{
    m_column->setContentsMargins(2, 2, 6, 2);
    m_column->setSpacing(3);
    m_column->addLayout(m_controls);
    m_column->addWidget(new FilterLabel(workspace.browse, this));
    connect(&workspace.browse, &BrowseState::analysisChanged, this, &LinkedPanel::invalidate);
}

void LinkedPanel::invalidate()
{
    // A dock behind another's tab counts as visible, but is moved off the screen.
    m_stale = visibleRegion().isEmpty();
    if (!m_stale) {
        redraw();
    }
}

void LinkedPanel::showEvent(QShowEvent* /*event*/)
{
    if (std::exchange(m_stale, false)) {
        redraw();
    }
}

void LinkedPanel::paintEvent(QPaintEvent* /*event*/)
{
    if (m_stale) {
        QMetaObject::invokeMethod(this, &LinkedPanel::invalidate, Qt::QueuedConnection);
    }
}

QComboBox* LinkedPanel::addChoice(const char* objectName, const QString& name, const QStringList& choices)
{
    auto* box = new QComboBox(this);
    box->setObjectName(objectName);
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->addItems(choices);
    m_controls->addWidget(box);
    connect(box, &QComboBox::currentIndexChanged, this, &LinkedPanel::invalidate);
    return box;
}

void LinkedPanel::addExport(const QString& text, const QKeySequence& key)
{
    QAction* action = addAction(text, key, this, [this] { m_workspace->exports.request(exportSpec()); });
    action->setIconText(tr("Export…"));
    action->setToolTip(tr("Export this for a paper"));
    addAction(tr("Copy as Command"), this,
              [this] { m_workspace->tasks.tell(Exports::copyCommand(exportSpec())); });
    setContextMenuPolicy(Qt::ActionsContextMenu);
    auto* button = new QToolButton(this);
    button->setDefaultAction(action);
    m_controls->addWidget(button);
}

void LinkedPanel::addPlot(ThemedPlot* plot)
{
    m_column->addWidget(plot, 1);
    connect(&m_workspace->library, &Library::setsChanged, plot,
            [this, plot] { plot->setChoosing(!m_workspace->library.sets().empty()); });
    plot->setChoosing(!m_workspace->library.sets().empty());
    connect(plot, &ThemedPlot::rangeChosen, this, [this](double low, double high) {
        m_workspace->browse.narrow(&Filter::confidence, {.low = low, .high = high});
    });
}

QString LinkedPanel::whyUnlabelled() const
{
    const Catalogue& catalogue = *m_workspace->browse.analysis()->catalogue;
    if (catalogue.sets.empty()) {
        return tr("This model has no stored scores.\nOpen a labelled dataset.");
    }
    if (m_workspace->browse.analysis()->inDistribution.size() == 0) {
        return m_workspace->library.isBusy() ? tr("Waiting for scores…")
                                             : tr("No in-distribution image\npasses the filter.");
    }
    return tr("These images have no labels\nthat the classifier knows, so\nright and wrong cannot be told.");
}

} // namespace apn

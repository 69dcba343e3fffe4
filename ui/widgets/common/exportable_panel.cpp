#include "ui/widgets/common/exportable_panel.h"

#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/filter_label.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

namespace apn {

ExportablePanel::ExportablePanel(TaskRunner& tasks, Exports& exports, QWidget* parent)
    : QWidget(parent)
    , m_tasks(tasks)
    , m_exports(exports)
    , m_column(new QVBoxLayout(this))
    , m_controls(new QHBoxLayout)
{
    m_column->setContentsMargins(2, 2, 6, 2);
    m_column->setSpacing(3);
    m_column->addLayout(m_controls);
}

void ExportablePanel::setCompact(bool compact)
{
    for (int index = 0; index < m_controls->count(); ++index) {
        // A filter's label says what the plot is of, so it stays.
        if (QWidget* control = m_controls->itemAt(index)->widget();
            control != nullptr && qobject_cast<FilterLabel*>(control) == nullptr) {
            control->setHidden(compact);
        }
    }
}

void ExportablePanel::invalidate()
{
    // A dock behind another's tab counts as visible, but is moved off the screen.
    m_stale = visibleRegion().isEmpty();
    if (!m_stale) {
        redraw();
    }
}

void ExportablePanel::showEvent(QShowEvent* /*event*/)
{
    if (std::exchange(m_stale, false)) {
        redraw();
    }
}

void ExportablePanel::paintEvent(QPaintEvent* /*event*/)
{
    if (m_stale) {
        QMetaObject::invokeMethod(this, &ExportablePanel::invalidate, Qt::QueuedConnection);
    }
}

QComboBox* ExportablePanel::addChoice(const char* objectName, const QString& name, const QStringList& choices)
{
    auto* box = new QComboBox(this);
    introduce(box, objectName, name);
    box->addItems(choices);
    m_controls->addWidget(box);
    connect(box, &QComboBox::currentIndexChanged, this, &ExportablePanel::invalidate);
    return box;
}

void ExportablePanel::addExport(const QString& text, const QKeySequence& key)
{
    QAction* action = addAction(text, key, this, [this] { m_exports.request(exportSpec()); });
    action->setIconText(tr("Export…"));
    action->setToolTip(tr("Export this for a paper"));
    addAction(tr("Copy as Command"), this, [this] { m_tasks.tell(Exports::copyCommand(exportSpec())); });
    setContextMenuPolicy(Qt::ActionsContextMenu);
    auto* button = new QToolButton(this);
    button->setDefaultAction(action);
    m_controls->addWidget(button);
}

} // namespace apn

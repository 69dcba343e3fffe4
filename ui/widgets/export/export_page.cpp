#include "ui/widgets/export/export_page.h"

#include "ui/widgets/common/controls.h"
#include "ui/widgets/export/export_dialog.h"

#include <QBoxLayout>
#include <QHideEvent>
#include <QListWidget>
#include <QToolButton>

namespace apn {

ExportPage::ExportPage(const ExportMenu::Parts& parts, const ExportMenu& menu, QWidget* parent)
    : QWidget(parent)
    , m_parts(parts)
    , m_kinds(menu.kindActions())
    , m_list(new QListWidget(this))
{
    introduce(m_list, "exportKinds", tr("What to export"));
    m_list->setSpacing(2);
    m_list->setFixedWidth(fontMetrics().horizontalAdvance(u'0') * 28);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const QAction* kind : std::as_const(m_kinds)) {
        auto* item = new QListWidgetItem(kind->text().remove(u'&').remove(u'…'), m_list);
        item->setToolTip(kind->toolTip());
        const auto follow = [item](bool enabled) {
            item->setFlags(item->flags().setFlag(Qt::ItemIsEnabled, enabled));
        };
        follow(kind->isEnabled());
        connect(kind, &QAction::enabledChanged, this, follow);
        connect(kind, &QAction::triggered, this, [this, item] {
            const QSignalBlocker blocker(m_list);
            m_list->setCurrentItem(item);
        });
    }
    auto* column = new QVBoxLayout;
    column->addWidget(m_list, 1);
    for (QAction* action : menu.batchActions()) {
        auto* button = new QToolButton(this);
        button->setDefaultAction(action);
        button->setFixedWidth(m_list->maximumWidth());
        column->addWidget(button);
    }
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 6, 4);
    layout->addLayout(column);
    layout->addStretch();

    connect(m_list, &QListWidget::currentRowChanged, this, &ExportPage::requestChosen);
    connect(&parts.exports, &Exports::requested, this, &ExportPage::edit);
    // Later, once the menu's actions have followed it too.
    connect(
        &parts.inspector, &Inspector::currentChanged, this,
        [this] {
            if (m_editor && explainsImages(m_editor->draft().spec().kind)) {
                requestChosen();
            }
        },
        Qt::QueuedConnection);
}

void ExportPage::requestChosen()
{
    QAction* chosen = m_kinds.value(m_list->currentRow());
    if (chosen == nullptr || !chosen->isEnabled()) {
        const auto first = std::ranges::find_if(m_kinds, &QAction::isEnabled);
        chosen = first == m_kinds.end() ? nullptr : *first;
    }
    if (chosen != nullptr && isVisible()) {
        chosen->trigger();
    }
}

void ExportPage::edit(const ExportSpec& spec, const QString& output)
{
    auto* editor = new ExportEditor(m_parts.exports, m_parts.settings, spec, output, nullptr);
    if (!isVisible()) {
        (new ExportDialog(editor, window()))->open();
        return;
    }
    delete m_editor;
    m_editor = editor;
    qobject_cast<QBoxLayout*>(layout())->insertWidget(1, editor, 1);
}

void ExportPage::showEvent(QShowEvent* event)
{
    if (!event->spontaneous()) {
        requestChosen();
    }
}

void ExportPage::hideEvent(QHideEvent* event)
{
    if (!event->spontaneous()) { // a minimised window keeps what was typed
        delete m_editor;
    }
}

} // namespace apn

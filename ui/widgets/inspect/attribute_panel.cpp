#include "ui/widgets/inspect/attribute_panel.h"

#include "ui/state/inspect/attribute_table_model.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/plain_table.h"
#include "ui/widgets/inspect/attribute_delegate.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QSortFilterProxyModel>
#include <QVBoxLayout>

using namespace Qt::StringLiterals;

namespace apn {

AttributePanel::AttributePanel(const Parts& parts, QWidget* parent)
    : QWidget(parent)
    , m_parts(parts)
    , m_model(new AttributeTableModel(this))
    , m_proxy(new QSortFilterProxyModel(this))
    , m_search(new QLineEdit(this))
    , m_table(new QTableView(this))
    , m_count(new QLabel(this))
{
    m_search->setObjectName("attributeSearch");
    m_search->setAccessibleName(tr("Search attributes"));
    m_search->setPlaceholderText(tr("Search attributes"));
    m_search->setToolTip(tr("Shows the attributes whose names have all of these words (Ctrl+F)"));
    m_search->setClearButtonEnabled(true);
    setUpTable();

    auto* top = new QHBoxLayout;
    top->addWidget(m_search, 1);
    top->addWidget(m_count);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 4, 2, 0);
    layout->addLayout(top);
    layout->addWidget(m_table);

    addAction(tr("&Find Attribute"), QKeySequence::Find, this, [this] {
        raisePanel(this);
        m_search->setFocus();
        m_search->selectAll();
    });
    m_table->addAction(
        addAction(tr("&Copy Attributes"), QKeySequence::Copy, this, &AttributePanel::copyRows));

    connect(m_search, &QLineEdit::textChanged, this, &AttributePanel::search);
    connect(m_search, &QLineEdit::returnPressed, this, [this] {
        m_table->setFocus();
        m_table->selectRow(0);
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &AttributePanel::selectFromTable);
    connect(&m_parts.heatmaps, &HeatmapState::selectionChanged, this, &AttributePanel::followSelection);
    connect(&m_parts.runner, &ModelRunner::modelRead, this, [this] {
        m_model->setAttributes(m_parts.runner.model()->attributeNames, m_parts.runner.model()->classes.muted);
        search(m_search->text());
    });
    connect(&m_parts.inspector, &Inspector::currentChanged, this, [this] {
        const QScopedValueRollback syncing(m_syncing, true);
        m_model->setExplanation(m_parts.inspector.current().explanation);
        // The loaded model's attributes say nothing about another classifier's image.
        for (QWidget* part : std::initializer_list<QWidget*>{m_search, m_count, m_table}) {
            part->setHidden(m_parts.inspector.current().told.has_value());
        }
    });
}

void AttributePanel::setUpTable()
{
    m_proxy->setSourceModel(m_model);
    m_proxy->setSortRole(AttributeTableModel::sortRole);
    m_proxy->setSortCaseSensitivity(Qt::CaseInsensitive);
    m_proxy->setFilterRole(AttributeTableModel::searchRole);

    m_table->setObjectName("attributeTable");
    m_table->setAccessibleName(tr("Attributes and their confidences"));
    m_table->setToolTip(tr("Select a row to see that attribute's heatmap. Ctrl+C copies rows"));
    m_table->setModel(m_proxy);
    makePlain(*m_table);
    m_table->setItemDelegate(new AttributeDelegate(m_table));
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->setTextElideMode(Qt::ElideMiddle);
    m_table->setSortingEnabled(true);
    m_table->sortByColumn(AttributeTableModel::RankColumn, Qt::AscendingOrder);

    QHeaderView* header = m_table->horizontalHeader();
    header->setSectionResizeMode(AttributeTableModel::NameColumn, QHeaderView::Stretch);
    header->resizeSection(AttributeTableModel::RankColumn, fontMetrics().horizontalAdvance(u"0000"_s) + 4);
    header->resizeSection(AttributeTableModel::ConfidenceColumn,
                          header->sectionSizeHint(AttributeTableModel::ConfidenceColumn));
}

void AttributePanel::search(const QString& words)
{
    QString pattern = u"^"_s;
    for (const QString& word : words.simplified().split(u' ', Qt::SkipEmptyParts)) {
        pattern += u"(?=.*%1)"_s.arg(QRegularExpression::escape(word));
    }
    {
        const QScopedValueRollback syncing(m_syncing, true);
        m_proxy->setFilterRegularExpression(
            QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption |
                                            QRegularExpression::DotMatchesEverythingOption));
    }
    followSelection();
    const int shown = m_proxy->rowCount();
    const int all = m_model->rowCount();
    m_count->setText(shown == all ? tr("all %1").arg(all) : tr("%1 of %2").arg(shown).arg(all));
}

void AttributePanel::selectFromTable()
{
    if (m_syncing) {
        return;
    }
    const QScopedValueRollback syncing(m_syncing, true);
    const QItemSelectionModel& selection = *m_table->selectionModel();
    const QModelIndex row = selection.isSelected(selection.currentIndex())
                                ? selection.currentIndex()
                                : selection.selectedRows().value(0);
    m_parts.heatmaps.selectAttribute(
        row.isValid() ? std::optional<std::size_t>(m_proxy->mapToSource(row).row()) : std::nullopt);
}

void AttributePanel::followSelection()
{
    if (m_syncing) {
        return;
    }
    const QScopedValueRollback syncing(m_syncing, true);
    const std::optional<std::size_t> attribute = m_parts.heatmaps.selectedAttribute();
    const QModelIndex row =
        attribute ? m_proxy->mapFromSource(m_model->index(static_cast<int>(*attribute), 0)) : QModelIndex();
    m_table->selectionModel()->setCurrentIndex(row, QItemSelectionModel::ClearAndSelect |
                                                        QItemSelectionModel::Rows);
}

void AttributePanel::copyRows() const
{
    const QItemSelectionModel& selection = *m_table->selectionModel();
    QList<int> rows;
    for (int row = 0; row < m_proxy->rowCount(); ++row) {
        if (!selection.hasSelection() || selection.isRowSelected(row)) {
            rows.append(m_proxy->mapToSource(m_proxy->index(row, 0)).row());
        }
    }
    QGuiApplication::clipboard()->setText(m_model->asText(rows));
}

} // namespace apn

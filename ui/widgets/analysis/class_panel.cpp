#include "ui/widgets/analysis/class_panel.h"

#include "ui/state/browse/class_table_model.h"
#include "ui/widgets/common/elided_label.h"
#include "ui/widgets/common/plain_table.h"

#include <QBoxLayout>
#include <QSortFilterProxyModel>

namespace apn {

ClassPanel::ClassPanel(const Parts& linked, Inspector& inspector, QWidget* parent)
    : LinkedPanel(linked, parent)
    , m_inspector(inspector)
    , m_model(new ClassTableModel(this))
    , m_hint(new ElidedLabel(this))
{
    auto* sorted = new QSortFilterProxyModel(this);
    sorted->setSourceModel(m_model);
    sorted->setSortRole(ClassTableModel::sortRole);
    auto* table = new QTableView(this);
    table->setObjectName("classTable");
    table->setAccessibleName(tr("Classes"));
    table->setToolTip(tr("Choose a class to list its images"));
    table->setModel(sorted);
    makePlain(*table);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setSortingEnabled(true);
    table->sortByColumn(ClassTableModel::AccuracyColumn, Qt::AscendingOrder);
    const int digit = fontMetrics().horizontalAdvance(u'0');
    int section = 0;
    for (const int digits : {22, 6, 8, 7, 22}) {
        table->horizontalHeader()->resizeSection(section++, digits * digit);
    }
    table->horizontalHeader()->setStretchLastSection(true);
    m_hint->setSecondary(true);
    controls().addWidget(m_hint, 1);
    addExport(tr("Table of C&lasses…"));
    column().addWidget(table, 1);

    const auto listClass = [this](const QModelIndex& row) {
        parts().browse.narrow(&Filter::trueClass,
                              row.data(ClassTableModel::classRole).toString().toStdString());
    };
    connect(table, &QTableView::clicked, this, listClass);
    connect(table, &QTableView::activated, this, listClass);
    connect(&m_inspector, &Inspector::currentChanged, this,
            [this] { m_model->markClass(m_inspector.current().trueClass); });
}

void ClassPanel::redraw()
{
    const std::shared_ptr<const Analysis>& analysis = parts().browse.analysis();
    m_model->setAnalysis(analysis);
    if (!analysis->classes.empty()) {
        m_hint->setText(tr("Click a class to see its images."));
    } else {
        m_hint->setText(analysis->all.size() > 0
                            ? tr("These scores name no classes. Open a labelled dataset.")
                            : whyUnlabelled().replace(u'\n', u' '));
    }
}

ExportSpec ClassPanel::exportSpec() const
{
    return parts().exports.specFor(ExportKind::Classes);
}

} // namespace apn

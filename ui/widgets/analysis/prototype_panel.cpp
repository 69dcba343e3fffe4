#include "ui/widgets/analysis/prototype_panel.h"

#include "core/reporting/score_tables.h"
#include "ui/drawing/number_text.h"
#include "ui/state/common/plain_text.h"
#include "ui/state/common/report_table_model.h"
#include "ui/widgets/common/elided_label.h"
#include "ui/widgets/common/plain_table.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QScrollBar>
#include <QSortFilterProxyModel>

namespace apn {
namespace {

constexpr int patchSide = 76;

} // namespace

PrototypePanel::PrototypePanel(const Parts& linked, ModelRunner& runner, HeatmapState& heatmaps,
                               ScoreReviews& reviews,
                               std::function<void(const RankedImages&, const RankedRow&)> inspect,
                               QWidget* parent)
    : LinkedPanel(linked, parent)
    , m_runner(runner)
    , m_heatmaps(heatmaps)
    , m_reviews(reviews)
    , m_inspect(std::move(inspect))
    , m_hint(new ElidedLabel(this))
    , m_summary(new QLabel(this))
    , m_model(new ReportTableModel(nullptr, this))
    , m_sorted(new QSortFilterProxyModel(this))
    , m_table(new QTableView(this))
    , m_patches(new QListWidget(this))
{
    m_hint->setSecondary(true);
    m_hint->setText(tr("The numbers are percentages of images."));
    controls().addWidget(m_hint, 1);
    addExport(tr("Table of &Prototypes…"));
    m_summary->setObjectName("auditSummary");
    m_summary->setTextFormat(Qt::PlainText);
    m_summary->setWordWrap(true);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    m_sorted->setSourceModel(m_model);
    m_sorted->setSortRole(ReportTableModel::sortRole);
    m_table->setObjectName("prototypeTable");
    m_table->setAccessibleName(tr("The audit of the prototypes"));
    m_table->setToolTip(tr("Select a prototype to see its best-matching patches"));
    m_table->setModel(m_sorted);
    makePlain(*m_table);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setTextElideMode(Qt::ElideMiddle);
    m_table->setSortingEnabled(true);
    m_table->sortByColumn(1, Qt::DescendingOrder);

    const QSize cell(patchSide + 4, patchSide + fontMetrics().height() + 6);
    m_patches->setObjectName("patches");
    m_patches->setAccessibleName(tr("Best-matching patches"));
    m_patches->setToolTip(tr("Choose a patch to inspect its image"));
    m_patches->setViewMode(QListView::IconMode);
    m_patches->setMovement(QListView::Static);
    m_patches->setResizeMode(QListView::Adjust);
    m_patches->setIconSize({patchSide, patchSide});
    m_patches->setGridSize(cell);
    m_patches->setFixedHeight((2 * cell.height()) + 6);
    column().addWidget(m_summary);
    column().addWidget(m_table, 1);
    column().addWidget(m_patches);

    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &PrototypePanel::choose);
    for (const auto signal : {&QListWidget::clicked, &QListWidget::activated}) {
        connect(m_patches, signal, this, [this](const QModelIndex& patch) { openPatch(patch.row()); });
    }
    connect(&parts().threshold, &ThresholdState::tauChanged, this, &PrototypePanel::invalidate);
    connect(&m_reviews, &ScoreReviews::audited, this, &PrototypePanel::showAudit);
    connect(&m_reviews, &ScoreReviews::auditFailed, m_summary, &QLabel::setText);
    connect(&m_reviews, &ScoreReviews::patchesLoaded, this, &PrototypePanel::showPatches);
}

void PrototypePanel::redraw()
{
    m_reviews.audit();
}

void PrototypePanel::showAudit(const std::shared_ptr<const Audit>& audit)
{
    const int scrolled = m_table->verticalScrollBar()->value();
    if (m_audit && m_audit->analysis != audit->analysis) {
        m_patchesAskedFor.reset();
    }
    m_audit = audit;
    m_model->setTable(prototypeTable({audit.get(), 1}));
    m_table->horizontalHeader()->setToolTip(u"<p>" + m_model->note().toHtmlEscaped() + u"</p>");
    if (audit->prototypes.empty()) {
        m_summary->setText(tr("Open a dataset or a run to audit the prototypes on it."));
        showPatches(audit, {});
        return;
    }
    m_summary->setText(QString::fromStdString(summaryOf(*audit)));
    m_table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    for (int section = 1; section < m_model->columnCount(); ++section) {
        const QString heading = m_model->headerData(section, Qt::Horizontal, Qt::DisplayRole).toString();
        m_table->setColumnWidth(section,
                                std::max(fontMetrics().horizontalAdvance(heading) + (section == 1 ? 24 : 14),
                                         fontMetrics().horizontalAdvance(u'0') * 7));
    }
    const auto kept = std::ranges::find(audit->prototypes, m_chosen, &PrototypeAudit::name);
    m_table->setCurrentIndex(
        kept == audit->prototypes.end()
            ? m_sorted->index(0, 0)
            : m_sorted->mapFromSource(m_model->index(static_cast<int>(kept - audit->prototypes.begin()), 0)));
    m_table->verticalScrollBar()->setValue(scrolled);
}

void PrototypePanel::choose(const QModelIndex& row)
{
    if (row.isValid()) {
        const int prototype = m_sorted->mapToSource(row).row();
        m_chosen = m_audit->prototypes[prototype].name;
        if (std::exchange(m_patchesAskedFor, prototype) != prototype) {
            m_reviews.loadPatches(m_audit, prototype);
        }
    }
}

void PrototypePanel::showPatches(const std::shared_ptr<const Audit>& audit,
                                 const std::vector<PatchPicture>& pictures)
{
    m_patches->clear();
    m_picturedAudit = audit;
    m_pictures = pictures;
    for (const PatchPicture& picture : pictures) {
        const RankedRow& entry = *picture.patch.entry;
        const bool ood = audit->analysis->ranking->sets[entry.set].ood;
        auto* item = new QListWidgetItem(
            QIcon(QPixmap::fromImage(picture.picture)),
            confidenceText(picture.patch.peak.confidence) + (ood ? tr(" OOD") : QString()), m_patches);
        item->setToolTip(
            plainToolTip(tr("%1\nClick to open it").arg(QString::fromStdString(entry.image->name))));
    }
}

void PrototypePanel::openPatch(int place)
{
    m_inspect(*m_picturedAudit->analysis->ranking, *m_pictures[place].patch.entry);
    if (const std::shared_ptr<const Model>& model = m_runner.model()) {
        if (const auto found = std::ranges::find(model->attributeNames, m_chosen);
            found != model->attributeNames.end()) {
            m_heatmaps.selectAttribute(found - model->attributeNames.begin());
        }
    }
}

ExportSpec PrototypePanel::exportSpec() const
{
    return parts().exports.specFor(ExportKind::Prototypes);
}

} // namespace apn

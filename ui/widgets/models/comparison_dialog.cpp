#include "ui/widgets/models/comparison_dialog.h"

#include "core/base/error.h"
#include "core/reporting/comparison.h"
#include "ui/exporting/export_file.h"
#include "ui/exporting/plot_exports.h"
#include "ui/state/common/report_table_model.h"
#include "ui/widgets/common/banner.h"
#include "ui/widgets/common/choice_box.h"
#include "ui/widgets/common/drawing_view.h"
#include "ui/widgets/common/plain_table.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>
#include <QTabWidget>
#include <QVBoxLayout>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

enum Tab : std::uint8_t { MetricsTab, CurvesTab, DisagreementsTab };

ExportSpec comparisonOf(const Exports& exports, std::optional<double> tau, const QString& otherModel)
{
    // A filter would pick different images for each model.
    ExportSpec spec = exports.unfilteredSpecFor(ExportKind::Comparison);
    spec.against = otherModel;
    spec.stored = false;
    spec.tau = tau;
    return spec;
}

} // namespace

ComparisonDialog::ComparisonDialog(const Parts& parts, const QString& otherModel, QWidget* parent)
    : QDialog(parent)
    , m_parts(parts)
    , m_draft(comparisonOf(parts.exports, parts.threshold.modelTau(), otherModel), parts.exports.sources())
    , m_message(new Banner(this))
    , m_tabs(new QTabWidget(this))
    , m_metrics(new ReportTableModel(nullptr, this))
    , m_disagreements(new ReportTableModel(&parts.thumbnails, this))
    , m_curveKind(new QComboBox(this))
    , m_curves(new DrawingView(this))
    , m_curveProblem(new Banner(this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Compare Two Models"));
    m_message->setObjectName("comparisonMessage");
    addTable("comparedMetrics", tr("&Metrics"), m_metrics);

    m_curveKind->setAccessibleName(tr("Which curves are drawn"));
    m_curveKind->setToolTip(m_curveKind->accessibleName());
    addChoices(*m_curveKind, {ExportKind::Reliability, ExportKind::Cdf, ExportKind::Histogram,
                              ExportKind::Roc, ExportKind::PrecisionRecall, ExportKind::RiskCoverage});
    auto* curves = new QWidget(this);
    auto* column = new QVBoxLayout(curves);
    column->addWidget(m_curveKind, 0, Qt::AlignLeft);
    column->addWidget(m_curveProblem);
    column->addWidget(m_curves, 1);
    m_tabs->addTab(curves, tr("C&urves"));

    QTableView* images = addTable("disagreements", tr("&Disagreements"), m_disagreements);
    images->setIconSize({72, 54});
    images->verticalHeader()->setDefaultSectionSize(58);
    images->setSelectionMode(QAbstractItemView::SingleSelection);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, this);
    QPushButton* exporting = buttons->addButton(tr("&Export…"), QDialogButtonBox::ActionRole);
    exporting->setObjectName("comparisonExport");
    exporting->setToolTip(tr("Export this tab for a paper"));
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_message);
    layout->addWidget(m_tabs, 1);
    layout->addWidget(buttons);
    resize(QSize(1080, 640).boundedTo(parent->window()->size()));

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(exporting, &QPushButton::clicked, this, [this] { m_parts.exports.request(shownSpec()); });
    connect(images->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& row) {
                if (row.isValid()) {
                    m_parts.open({m_disagreements->pathAt(row.row())});
                }
            });
    connect(m_curveKind, &QComboBox::currentIndexChanged, this, &ComparisonDialog::drawCurves);
    connect(&m_draft, &ExportDraft::changed, this, [this, exporting] {
        exporting->setEnabled(m_draft.content() != nullptr);
        refresh();
    });
    connect(&m_draft, &ExportDraft::progressed, this,
            [this](const QString& text) { m_message->setMessage(text, Banner::Tone::Information); });
    // It is a comparison with the model that was in use.
    connect(&m_parts.runner, &ModelRunner::modelChanging, this, &QDialog::reject);
    exporting->setEnabled(false);
    m_message->setMessage(tr("Reading the other model…"), Banner::Tone::Information);
}

QTableView* ComparisonDialog::addTable(const char* objectName, const QString& title, ReportTableModel* model)
{
    auto* page = new QWidget(this);
    auto* table = new QTableView(page);
    table->setObjectName(objectName);
    table->setAccessibleName(QString(title).remove(u'&'));
    table->setToolTip(tr("The two models side by side"));
    table->setModel(model);
    makePlain(*table);
    table->setTextElideMode(Qt::ElideMiddle);
    table->horizontalHeader()->setResizeContentsPrecision(0); // or every thumbnail would be asked for
    table->horizontalHeader()->setMaximumSectionSize(260);
    auto* note = new QLabel(page);
    note->setTextFormat(Qt::PlainText);
    note->setWordWrap(true);
    auto* column = new QVBoxLayout(page);
    column->addWidget(table, 1);
    column->addWidget(note);
    m_tabs->addTab(page, title);
    connect(model, &QAbstractItemModel::modelReset, table, [table, note, model] {
        note->setText(model->note());
        table->resizeColumnsToContents();
        if (table->iconSize().isValid() && model->columnCount() > 0) {
            table->setColumnWidth(0, 220);
        }
    });
    return table;
}

ExportSpec ComparisonDialog::shownSpec() const
{
    ExportSpec spec = m_draft.spec();
    if (m_tabs->currentIndex() != MetricsTab) {
        spec.kind = m_tabs->currentIndex() == CurvesTab ? curveKind() : ExportKind::Disagreements;
    }
    return spec;
}

ExportKind ComparisonDialog::curveKind() const
{
    return chosenIn<ExportKind>(*m_curveKind);
}

void ComparisonDialog::refresh()
{
    const ExportContent* content = m_draft.content();
    if (content == nullptr) {
        m_message->setMessage(m_draft.problem());
        return;
    }
    QStringList notes;
    std::ranges::transform(textsOf(content->caveats), std::back_inserter(notes), QString::fromStdString);
    m_message->setMessage(notes.join(u' '), Banner::Tone::Information);
    m_metrics->setTable(content->table);
    m_disagreements->setTable(disagreementTable(content->inputs.front(), content->inputs.back()));
    drawCurves();
}

void ComparisonDialog::drawCurves()
{
    const ExportContent* content = m_draft.content();
    ExportSpec spec = m_draft.spec();
    spec.kind = curveKind();
    spec.page = {.width = u"neurips"_s, .height = u"3in"_s};
    m_curves->setDrawing(std::nullopt);
    m_curveProblem->setMessage({});
    try {
        if (content != nullptr && seriesNames(spec, *content).isEmpty()) {
            m_curveProblem->setMessage(
                tr("These curves need labelled images or an OOD set. Open one to see them."),
                Banner::Tone::Information);
        } else if (content != nullptr) {
            m_curves->setDrawing(drawExport(spec, *content));
        }
    } catch (const Error& error) {
        m_curveProblem->setMessage(QString::fromUtf8(error.what()));
    }
}

} // namespace apn

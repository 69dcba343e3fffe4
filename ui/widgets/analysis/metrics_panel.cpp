#include "ui/widgets/analysis/metrics_panel.h"

#include "core/reporting/caveats.h"
#include "ui/state/browse/metrics_table_model.h"
#include "ui/state/common/plain_text.h"
#include "ui/widgets/common/elided_label.h"
#include "ui/widgets/common/plain_table.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>

namespace apn {

MetricsPanel::MetricsPanel(const Parts& linked, MetricsState& metrics, QWidget* parent)
    : LinkedPanel(linked, parent)
    , m_metrics(metrics)
    , m_model(new MetricsTableModel(this))
    , m_conventions(new ElidedLabel(this))
{
    auto* table = new QTableView(this);
    table->setObjectName("metricsTable");
    table->setAccessibleName(tr("Metrics"));
    table->setToolTip(tr("Rest the pointer on a metric for its definition"));
    table->setModel(m_model);
    makePlain(*table);
    QHeaderView* header = table->horizontalHeader();
    header->setSectionResizeMode(MetricsTableModel::NameColumn, QHeaderView::Stretch);
    header->resizeSection(MetricsTableModel::ValueColumn,
                          fontMetrics().horizontalAdvance(QStringLiteral("0100.0%")));
    header->resizeSection(MetricsTableModel::IntervalColumn,
                          fontMetrics().horizontalAdvance(QStringLiteral("00.0000–00.0000")));

    auto* copy = new QPushButton(tr("Copy"), this);
    copy->setToolTip(tr("Copy the whole table, with tabs between the cells"));
    m_conventions->setObjectName("metricConventions");
    controls().addWidget(m_conventions, 1);
    controls().addWidget(copy);
    addExport(tr("Table of &Metrics…"));
    column().addWidget(table, 1);

    connect(copy, &QPushButton::clicked, this, [this] {
        QString text = m_model->asText();
        for (const std::string& note : textsOf(caveatsOn(parts().browse.input()))) {
            text += spreadsheetCell(QString::fromStdString(note)) + u'\n';
        }
        QGuiApplication::clipboard()->setText(text);
    });
    connect(&m_metrics, &MetricsState::changed, this, &MetricsPanel::showMeasurements);
}

void MetricsPanel::redraw()
{
    // The values come later, from MetricsState.
    m_conventions->setText(tr("Computing…"));
    if (m_metrics.isComplete()) {
        showMeasurements();
    }
}

void MetricsPanel::showMeasurements()
{
    const MetricsState& metrics = m_metrics;
    m_model->setMeasurements(metrics.analysis(), metrics.measurements(), metrics.bins());
    if (metrics.analysis().all.size() == 0) {
        m_conventions->setText(whyUnlabelled().replace(u'\n', u' '));
    } else if (metrics.isComplete()) {
        m_conventions->setText(tr("%1 bins; bootstrap of %2, seed %3")
                                   .arg(metrics.bins())
                                   .arg(metrics.resampling().count)
                                   .arg(metrics.resampling().seed));
    } else {
        m_conventions->setText(tr("%1 bins; intervals to follow…").arg(metrics.bins()));
    }
}

ExportSpec MetricsPanel::exportSpec() const
{
    return parts().exports.specFor(ExportKind::Metrics);
}

} // namespace apn

#include "ui/state/browse/metrics_table_model.h"

#include "core/reporting/scored_input.h"
#include "ui/drawing/number_text.h"
#include "ui/state/common/plain_text.h"

#include <QFont>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

QString headingOf(const Analysis& analysis, const MetricKey& key)
{
    const MetricSubject subject = subjectOf(analysis, key);
    const QString heading = MetricsTableModel::tr("%1, n = %2")
                                .arg(QString::fromStdString(subject.name), QString::number(subject.count));
    return key.group == Group::All && analysis.all.size() < subject.count
               ? MetricsTableModel::tr("%1 (%2 labelled)").arg(heading, QString::number(analysis.all.size()))
               : heading;
}

QString valueText(Metric metric, double value)
{
    return infoOf(metric).isShare ? percentText(value) : confidenceText(value, 4);
}

} // namespace

void MetricsTableModel::setMeasurements(const Analysis& analysis, const Measurements& measurements,
                                        std::size_t bins)
{
    QList<Row> rows;
    QString heading;
    for (const auto& [key, measurement] : measurements) {
        if (const QString next = headingOf(analysis, key); next != std::exchange(heading, next)) {
            rows.append({.name = heading});
        }
        QString name = QString::fromUtf8(infoOf(key.metric).name);
        if (key.metric == Metric::Mce) {
            name = tr("%1, in a bin of %2")
                       .arg(name)
                       .arg(analysis.outcomesOf(key.group).reliability({.count = bins}).mceCount);
        }
        rows.append({.name = name, .metric = key.metric, .measurement = measurement});
    }
    // A reset would scroll the table back at each move of τ.
    if (rows.size() == m_rows.size() && !rows.isEmpty()) {
        m_rows = rows;
        emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
        return;
    }
    beginResetModel();
    m_rows = rows;
    endResetModel();
}

QString MetricsTableModel::asText() const
{
    constexpr int decimals = 6;
    QString text = u"images\tmetric\tvalue\tlow\thigh\n"_s;
    QString heading;
    for (const Row& row : m_rows) {
        if (!row.metric) {
            heading = spreadsheetCell(row.name);
            continue;
        }
        const std::optional<ValueRange>& interval = row.measurement.interval;
        const QStringList cells{heading, row.name, confidenceText(row.measurement.value, decimals),
                                interval ? confidenceText(interval->low, decimals) : QString(),
                                interval ? confidenceText(interval->high, decimals) : QString()};
        text += cells.join(u'\t') + u'\n';
    }
    return text;
}

int MetricsTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int MetricsTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant MetricsTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const Row& row = m_rows[index.row()];
    if (role == Qt::FontRole && !row.metric) {
        QFont font;
        font.setBold(true);
        return font;
    }
    if (role == Qt::ToolTipRole) {
        return row.metric ? QString(u"<p><b>" + row.name + u"</b><br>" +
                                    QString::fromUtf8(infoOf(*row.metric).definition) + u"</p>")
                          : plainToolTip(row.name);
    }
    if (role != Qt::DisplayRole) {
        return {};
    }
    if (index.column() == NameColumn || !row.metric) {
        return index.column() == NameColumn ? row.name : QString();
    }
    if (index.column() == ValueColumn) {
        return valueText(*row.metric, row.measurement.value);
    }
    const std::optional<ValueRange>& interval = row.measurement.interval;
    return interval ? QString(valueText(*row.metric, interval->low).remove(u'%') + u'–' +
                              valueText(*row.metric, interval->high))
                    : u"…"_s;
}

QVariant MetricsTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{tr("Metric"), tr("Value"), tr("95% interval")}.value(section)
               : QVariant();
}

} // namespace apn

#include "ui/state/browse/class_table_model.h"

#include "core/base/names.h"
#include "ui/drawing/number_text.h"
#include "ui/state/common/plain_text.h"

#include <QFont>

namespace apn {

void ClassTableModel::setAnalysis(const std::shared_ptr<const Analysis>& analysis)
{
    // While scores stream in, a reset would scroll the table back at each batch.
    if (analysis->classes.size() == m_analysis->classes.size()) {
        m_analysis = analysis;
        emit headerDataChanged(Qt::Horizontal, 0, ColumnCount - 1);
        announceAll();
        return;
    }
    beginResetModel();
    m_analysis = analysis;
    endResetModel();
}

void ClassTableModel::markClass(const std::string& name)
{
    if (std::exchange(m_marked, name) != name) {
        announceAll();
    }
}

void ClassTableModel::announceAll()
{
    if (rowCount() > 0) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
    }
}

int ClassTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_analysis->classes.size());
}

int ClassTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ClassTableModel::cell(const ClassSummary& summary, int column, bool forDisplay) const
{
    const auto name = [&](std::int32_t index) {
        return index == noIndex ? QString()
                                : QString::fromStdString(readableClass(m_analysis->ranking->classes[index]));
    };
    switch (column) {
    case NameColumn:
        return summary.familiarity == Familiarity::Unseen ? tr("%1 (unseen)").arg(name(summary.index))
                                                          : name(summary.index);
    case CountColumn:
        return forDisplay ? QVariant(QString::number(summary.count))
                          : QVariant(static_cast<double>(summary.count));
    case AccuracyColumn:
        return forDisplay ? QVariant(percentText(summary.accuracy, 0)) : QVariant(summary.accuracy);
    case ConfidenceColumn:
        return forDisplay ? QVariant(confidenceText(summary.meanConfidence))
                          : QVariant(summary.meanConfidence);
    default:
        return name(summary.mistakenFor);
    }
}

QVariant ClassTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const ClassSummary& summary = m_analysis->classes[index.row()];
    const std::string& name = m_analysis->ranking->classes[summary.index];
    switch (role) {
    case Qt::DisplayRole:
    case sortRole:
        return cell(summary, index.column(), role == Qt::DisplayRole);
    case Qt::ToolTipRole:
        return plainToolTip(cell(summary, index.column(), true).toString());
    case classRole:
        return QString::fromStdString(name);
    case Qt::FontRole: {
        QFont font;
        font.setBold(name == m_marked);
        return font;
    }
    default:
        return {};
    }
}

QVariant ClassTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const bool ofConfidence = !m_analysis->ranking || m_analysis->ranking->score == Score::Confidence;
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole) {
        return QStringList{tr("True class"), tr("n"), tr("Right"), ofConfidence ? tr("p(x)") : tr("Score"),
                           tr("Mistaken for")}
            .value(section);
    }
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole) {
        return QStringList{tr("Click a row to see its images"), tr("Its images"),
                           tr("The share whose predicted class is right"),
                           ofConfidence ? tr("The mean confidence of this class's images")
                                        : tr("The mean of the chosen score over this class's images"),
                           tr("The class that these images are most often mistaken for")}
            .value(section);
    }
    return {};
}

} // namespace apn

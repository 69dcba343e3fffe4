#include "ui/state/inspect/attribute_table_model.h"

#include "core/base/names.h"
#include "ui/drawing/number_text.h"
#include "ui/state/common/plain_text.h"

using namespace Qt::StringLiterals;

namespace apn {

void AttributeTableModel::setAttributes(const std::vector<std::string>& names, const std::vector<bool>& muted)
{
    beginResetModel();
    m_rows.clear();
    m_explained = false;
    for (const std::string& name : names) {
        const QString readable = QString::fromStdString(readableAttribute(name));
        const bool isMuted = m_rows.size() < std::ssize(muted) && muted[m_rows.size()];
        m_rows.append({.name = QString::fromStdString(name),
                       .readableName = isMuted ? tr("%1 (muted)").arg(readable) : readable});
    }
    endResetModel();
}

void AttributeTableModel::setExplanation(const std::optional<Explanation>& explanation)
{
    m_explained = explanation.has_value();
    if (explanation) {
        int rank = 0;
        for (const std::size_t attribute : explanation->attributeRanking) {
            Row& row = m_rows[static_cast<qsizetype>(attribute)];
            row.rank = rank++;
            row.confidence = explanation->attributes[attribute].confidence;
        }
    }
    if (!m_rows.isEmpty()) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
    }
}

QString AttributeTableModel::asText(const QList<int>& rows) const
{
    constexpr int decimals = 6;
    QString text = u"rank\tattribute\tname\tconfidence\n"_s;
    for (const int number : rows) {
        const Row& row = m_rows[number];
        const QStringList cells{cell(row, RankColumn, true).toString(), spreadsheetCell(row.readableName),
                                spreadsheetCell(row.name),
                                m_explained ? confidenceText(row.confidence, decimals) : QString()};
        text += cells.join(u'\t') + u'\n';
    }
    return text;
}

int AttributeTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int AttributeTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant AttributeTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const Row& row = m_rows[index.row()];
    switch (role) {
    case Qt::DisplayRole:
    case sortRole:
        return cell(row, index.column(), role == Qt::DisplayRole);
    case searchRole:
    case Qt::ToolTipRole: {
        const QString names = row.readableName + u'\n' + row.name;
        return role == searchRole ? names : plainToolTip(names);
    }
    default:
        return {};
    }
}

QVariant AttributeTableModel::cell(const Row& row, int column, bool forDisplay) const
{
    if (column == NameColumn) {
        return row.readableName;
    }
    if (!m_explained) {
        return {};
    }
    if (column == RankColumn) {
        return forDisplay ? QVariant(QString::number(row.rank + 1)) : QVariant(row.rank);
    }
    return forDisplay ? QVariant(confidenceText(row.confidence)) : QVariant(row.confidence);
}

QVariant AttributeTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal) {
        return {};
    }
    if (role == Qt::DisplayRole) {
        return QStringList{tr("#"), tr("Attribute"), tr("Confidence")}.value(section);
    }
    if (role == Qt::ToolTipRole) {
        return QStringList{tr("Rank by confidence"), tr("Each attribute has one prototype"),
                           tr("The prototype's best match anywhere in the image: (cosine + 1) / 2.\n"
                              "The bar starts at 0.5, which means no similarity.")}
            .value(section);
    }
    return {};
}

} // namespace apn

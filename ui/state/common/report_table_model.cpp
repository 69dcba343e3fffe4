#include "ui/state/common/report_table_model.h"

#include "ui/state/common/plain_text.h"
#include "ui/state/common/thumbnails.h"

#include <QFont>
#include <QIcon>

namespace apn {

ReportTableModel::ReportTableModel(Thumbnails* thumbnails, QObject* parent)
    : QAbstractTableModel(parent)
    , m_thumbnails(thumbnails)
{
    if (thumbnails != nullptr) {
        connect(thumbnails, &Thumbnails::ready, this, [this] {
            if (!m_table.rows.empty()) {
                emit dataChanged(index(0, 0), index(static_cast<int>(m_table.rows.size()) - 1, 0),
                                 {Qt::DecorationRole});
            }
        });
    }
}

void ReportTableModel::setTable(Table table)
{
    beginResetModel();
    m_table = std::move(table);
    m_columns = m_table.shownColumns();
    endResetModel();
}

int ReportTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_table.rows.size());
}

int ReportTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant ReportTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const TableCell& cell = m_table.rows[index.row()][m_columns[index.column()]];
    if (role == Qt::DecorationRole && m_thumbnails != nullptr && index.column() == 0) {
        const QImage* image = m_thumbnails->find(pathAt(index.row()));
        return image != nullptr ? QIcon(QPixmap::fromImage(*image)) : QIcon();
    }
    if (role == sortRole) {
        QString text = QString::fromStdString(cell.isNumber ? cell.exact : cell.shown);
        if (cell.isNumber || text.isEmpty()) {
            return cell.isNumber ? text.toDouble() : -1;
        }
        return text;
    }
    if (role == Qt::TextAlignmentRole) {
        return QVariant::fromValue(Qt::AlignVCenter | (cell.isNumber ? Qt::AlignRight : Qt::AlignLeft));
    }
    if (role == Qt::FontRole && cell.isBold) {
        QFont font;
        font.setBold(true);
        return font;
    }
    if (role == Qt::ToolTipRole) {
        return plainToolTip(QString::fromStdString(cell.exact));
    }
    return role == Qt::DisplayRole ? QString::fromStdString(cell.shown) : QVariant();
}

QVariant ReportTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole || section >= columnCount()) {
        return {};
    }
    const TableColumn& column = m_table.columns[m_columns[section]];
    return QString::fromStdString(column.group.empty() ? column.heading
                                                       : column.group + '\n' + column.heading);
}

} // namespace apn

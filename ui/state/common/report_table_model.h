#pragma once

#include "core/reporting/table.h"

#include <QAbstractTableModel>

namespace apn {

class Thumbnails;

/// One of core's tables, as it reads in a document.
class ReportTableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    /// With `thumbnails`, the first column's exact texts are paths of images, which it shows.
    explicit ReportTableModel(Thumbnails* thumbnails = nullptr, QObject* parent = nullptr);

    /// Numbers for the cells that have one, and else text.
    static constexpr int sortRole = Qt::UserRole;

    void setTable(Table table);
    QString note() const { return QString::fromStdString(m_table.note); }
    QString pathAt(int row) const { return QString::fromStdString(m_table.rows[row].front().exact); }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Thumbnails* m_thumbnails;
    Table m_table;
    std::vector<std::size_t> m_columns;
};

} // namespace apn

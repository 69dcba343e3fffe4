#pragma once

#include "core/domain/listing.h"

#include <QAbstractTableModel>

namespace apn {

struct Workspace;

/// The listing as a table with a row per image, or as rows of tiles. It holds no data of its own, so its size
/// costs nothing, and it changes by adding or removing rows at the end, so that views keep their place.
class BrowserModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    explicit BrowserModel(const Workspace& workspace, QObject* parent = nullptr);

    /// 0 makes it the table, whose columns are those of SortKey.
    void setTilesPerRow(int count);
    int tilesPerRow() const { return m_tilesPerRow; }

    /// Absent for the empty tiles after the last image.
    std::optional<std::size_t> positionAt(const QModelIndex& index) const;
    QModelIndex indexAt(std::size_t position) const;

    static QStringList columnNames();
    /// As plain text.
    QString text(const Entry& entry, SortKey column) const;
    bool isRejected(const Entry& entry) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    int rowsNeeded() const;
    void followListing();
    QString description(const Entry& entry) const;

    const Workspace* m_workspace;
    int m_tilesPerRow = 0;
    int m_rows = 0;
};

} // namespace apn

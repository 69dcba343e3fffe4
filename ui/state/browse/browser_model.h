#pragma once

#include "core/sets/listing.h"
#include "ui/exporting/choices.h"
#include "ui/state/browse/tag_store.h"
#include "ui/state/browse/threshold_state.h"

#include <QAbstractTableModel>

namespace apn {

/// The listing as a table with a row per image, or as rows of tiles. It holds no data of its own, so its size
/// costs nothing, and it changes by adding or removing rows at the end, so that views keep their place.
class BrowserModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    struct Parts
    {
        const TagStore& tags;
        const BrowseState& browse;
        const ThresholdState& threshold;
    };

    explicit BrowserModel(const Parts& parts, QObject* parent = nullptr);

    /// 0 makes it the table.
    void setTilesPerRow(int count);
    int tilesPerRow() const { return m_tilesPerRow; }

    /// Absent for the empty tiles after the last image.
    std::optional<std::size_t> positionAt(const QModelIndex& index) const;
    QModelIndex indexAt(std::size_t position) const;

    // The table has a column for each key.
    static SortKey keyAt(int column) { return choiceTable<SortKey>.at(column).value; }
    static int columnOf(SortKey key)
    {
        return static_cast<int>(&choiceOf(key) - choicesOf<SortKey>().data());
    }

    /// As plain text.
    QString text(const RankedRow& entry, SortKey column) const;
    /// Empty if it has none.
    static QString editText(const RankedRow& entry);
    bool isRejected(const RankedRow& entry) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    int rowsNeeded() const;
    void followListing();
    QString description(const RankedRow& entry) const;

    Parts m_parts;
    int m_tilesPerRow = 0;
    int m_rows = 0;
};

} // namespace apn

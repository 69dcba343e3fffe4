#pragma once

#include "ui/state/browse/selection.h"
#include "ui/state/browse/threshold_state.h"
#include "ui/state/common/thumbnails.h"

#include <QStyledItemDelegate>

namespace apn {

class BrowserModel;
struct RankedRow;

/// Draws the browser's tiles and table rows, with the selection and τ's place in the order.
class BrowserDelegate : public QStyledItemDelegate
{
    Q_OBJECT

public:
    struct Parts
    {
        BrowseState& browse;
        Selection& selection;
        ThresholdState& threshold;
        Thumbnails& thumbnails;
    };

    BrowserDelegate(const Parts& parts, const BrowserModel& model, QObject* parent = nullptr);

    /// Of a tile of this width.
    static int tileHeight(int width, const QFontMetrics& metrics);

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    void paintTile(QPainter& painter, const QStyleOptionViewItem& option, const RankedRow& entry,
                   const Remark& remark) const;
    void paintPicture(QPainter& painter, const QStyleOptionViewItem& option, const QRect& area,
                      const RankedRow& entry, std::optional<Point> place) const;
    void paintFlags(QPainter& painter, const QRect& area, const RankedRow& entry) const;
    void paintTauMark(QPainter& painter, const QStyleOptionViewItem& option, bool after, bool labelled) const;

    Parts m_parts;
    const BrowserModel* m_model;
};

} // namespace apn

#include "ui/widgets/inspect/attribute_delegate.h"

#include "ui/drawing/colours.h"
#include "ui/drawing/heatmap_painting.h"
#include "ui/state/inspect/attribute_table_model.h"

#include <QPainter>

namespace apn {

void AttributeDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                              const QModelIndex& index) const
{
    QStyleOptionViewItem item = option;
    item.state &=
        ~QStyle::State_HasFocus; // whole rows are selected, so a frame around one cell means nothing
    if (index.column() == AttributeTableModel::RankColumn) {
        item.displayAlignment = Qt::AlignCenter;
    }
    QStyledItemDelegate::paint(painter, item, index);

    const QVariant rankValue =
        index.siblingAtColumn(AttributeTableModel::RankColumn).data(AttributeTableModel::sortRole);
    if (!rankValue.isValid()) {
        return;
    }
    const auto rank = static_cast<std::size_t>(rankValue.toInt());
    if (index.column() == AttributeTableModel::RankColumn && rank < topAttributeCount) {
        paintRankBadge(*painter, QRectF(option.rect).center(), rank);
    } else if (index.column() == AttributeTableModel::ConfidenceColumn) {
        const int textWidth = option.fontMetrics.horizontalAdvance(index.data().toString()) + 8;
        const int inset = option.rect.height() / 4;
        QRectF bar = option.rect.adjusted(textWidth, inset, -3, -inset);
        const QColor base = option.palette.color(QPalette::Base);
        const QColor ink = option.palette.color(QPalette::Text);
        painter->fillRect(bar, mixed(base, ink, 0.08F));
        // From a cosine of 0, which is no likeness, to one of 1.
        constexpr ValueRange likeness{.low = 0.5, .high = 1};
        bar.setWidth(bar.width() * likeness.fraction(index.data(AttributeTableModel::sortRole).toDouble()));
        painter->fillRect(bar, rank < topAttributeCount ? rankStyle(rank).colour : mixed(base, ink, 0.45F));
    }
}

} // namespace apn

#pragma once

#include <QStyledItemDelegate>

namespace apn {

/// Draws the attribute table's top ranks as badges, and its confidences over bars.
class AttributeDelegate : public QStyledItemDelegate
{
    Q_OBJECT

public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
};

} // namespace apn

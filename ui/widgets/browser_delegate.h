#pragma once

#include <QStyledItemDelegate>

namespace apn {

class BrowserModel;
struct Entry;
struct Workspace;

/// Draws the browser's tiles and table rows, with the selection and τ's place in the order.
class BrowserDelegate : public QStyledItemDelegate
{
    Q_OBJECT

public:
    BrowserDelegate(Workspace& workspace, const BrowserModel& model, QObject* parent = nullptr);

    /// Of a tile of this width.
    static int tileHeight(int width, const QFontMetrics& metrics);

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    void paintTile(QPainter& painter, const QStyleOptionViewItem& option, const Entry& entry) const;
    void paintPicture(QPainter& painter, const QStyleOptionViewItem& option, const QRect& area,
                      const Entry& entry) const;
    void paintTauMark(QPainter& painter, const QStyleOptionViewItem& option, bool after, bool labelled) const;

    Workspace* m_workspace;
    const BrowserModel* m_model;
};

} // namespace apn

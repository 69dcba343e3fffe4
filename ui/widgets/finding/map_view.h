#pragma once

#include "ui/state/common/thumbnails.h"
#include "ui/state/finding/find_state.h"

#include <QWidget>

namespace apn {

/// The map of the embeddings. A drag is a lasso, a click picks an image, the wheel zooms, and the right
/// button or the arrow keys pan.
class MapView : public QWidget
{
    Q_OBJECT

public:
    struct Parts
    {
        FindState& find;
        const BrowseState& browse;
        const Selection& selection;
        Thumbnails& thumbnails;
        std::function<void(const RankedImages&, const RankedRow&)> inspect;
    };

    explicit MapView(Parts parts, QWidget* parent = nullptr);

    void setScene(const std::shared_ptr<const MapScene>& scene);
    /// From the map's coordinates to this widget's.
    QTransform mapToView() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    bool event(QEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QRectF area() const;
    void zoomBy(double factor, const QPointF& anchor);
    const MapDot* dotNear(const QPointF& position) const;
    void chooseInside(const QPolygonF& outline);
    void plot();
    void paintHovered(QPainter& painter) const;

    Parts m_parts;
    std::shared_ptr<const MapScene> m_scene;
    QTransform m_zoom;
    QPolygonF m_lasso;
    QPointF m_pointer;
    const MapDot* m_hovered = nullptr;
    std::optional<std::vector<MapDot>> m_selected; ///< found at the next painting
    QImage m_plotted;                              ///< null once it is out of date
};

} // namespace apn

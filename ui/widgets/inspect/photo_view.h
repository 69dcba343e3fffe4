#pragma once

#include "ui/state/inspect/heatmap_state.h"
#include "ui/state/inspect/inspector.h"
#include "ui/widgets/inspect/crop_drag.h"

#include <QWidget>

#include <optional>

namespace apn {

struct HeatmapScene;

/// The photograph with its overlay. The wheel zooms about the pointer, and a double click goes between the
/// whole photograph and a close-up. Dragging moves or resizes the crop, and in a close-up it pans. Its
/// actions() are the commands for both.
class PhotoView : public QWidget
{
    Q_OBJECT

public:
    PhotoView(Inspector& inspector, HeatmapState& heatmaps, QWidget* parent = nullptr);

    /// From the photograph's pixels to this widget's.
    QTransform photoToView() const;

    QSize minimumSizeHint() const override { return {320, 160}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QSizeF photoSize() const;
    double fittingScale() const;
    void fit();
    /// Keeps the point of the photograph that is under `anchor` in place.
    void zoomBy(double factor, const QPointF& anchor);
    void addCropActions();
    std::optional<CropDrag> cropDragAt(const QPointF& position) const;
    void setCrop(const QRectF& crop);
    void trackPointer(const QPointF& position);
    void paintReadout(QPainter& painter, const HeatmapScene& scene, const QRectF& crop) const;

    Inspector& m_inspector;
    HeatmapState& m_heatmaps;
    double m_zoom = 1;                 ///< 1 fits the whole photograph
    QPointF m_centre{0.5, 0.5};        ///< what is in the middle of the view, in fractions of the photograph
    std::optional<QPointF> m_dragFrom; ///< the pointer's last position during a drag
    QPointF m_pressedAt;
    std::optional<CropDrag> m_cropDrag;
    std::optional<QRectF> m_draggedCrop; ///< shown from the drag's first move until it is explained
    std::optional<QRectF> m_region;      ///< in this widget, while it is dragged
    bool m_hovered = false;
};

} // namespace apn

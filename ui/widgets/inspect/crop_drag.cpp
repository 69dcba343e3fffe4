#include "ui/widgets/inspect/crop_drag.h"

#include <QPainter>
#include <QPainterStateGuard>

#include <algorithm>
#include <array>

namespace apn {
namespace {

/// Each corner, with the direction from it into the crop.
std::array<std::pair<QPointF, QPointF>, 4> cornersOf(const QRectF& crop)
{
    return {{{crop.topLeft(), {1, 1}},
             {crop.topRight(), {-1, 1}},
             {crop.bottomLeft(), {1, -1}},
             {crop.bottomRight(), {-1, -1}}}};
}

} // namespace

std::optional<CropDrag> CropDrag::from(const QPointF& point, const QRectF& crop, double reach, bool movable)
{
    CropDrag drag;
    drag.m_crop = crop;
    drag.m_grip = point - crop.topLeft();
    for (const auto& [corner, inward] : cornersOf(crop)) {
        if (QLineF(point, corner).length() <= reach) {
            drag.m_anchor = (2 * crop.center()) - corner;
            drag.m_direction = -inward;
            return drag;
        }
    }
    return movable && crop.contains(point) ? std::optional(drag) : std::nullopt;
}

void CropDrag::moveTo(const QPointF& point, const QSizeF& photo)
{
    if (!m_anchor) {
        const double side = std::min(m_crop.width(), m_crop.height());
        const QPointF corner = point - m_grip;
        m_crop = {std::clamp(corner.x(), 0.0, std::max(0.0, photo.width() - side)),
                  std::clamp(corner.y(), 0.0, std::max(0.0, photo.height() - side)), side, side};
        return;
    }
    constexpr double leastSide = 16;
    const QPointF anchor = *m_anchor;
    const double room = std::min(m_direction.x() > 0 ? photo.width() - anchor.x() : anchor.x(),
                                 m_direction.y() > 0 ? photo.height() - anchor.y() : anchor.y());
    const double wanted = QPointF::dotProduct(point - anchor, m_direction) / 2;
    m_crop =
        QRectF(anchor, anchor + (m_direction * std::min(std::max(wanted, leastSide), room))).normalized();
}

Qt::CursorShape CropDrag::cursor() const
{
    if (!m_anchor) {
        return Qt::SizeAllCursor;
    }
    return m_direction.x() * m_direction.y() > 0 ? Qt::SizeFDiagCursor : Qt::SizeBDiagCursor;
}

void paintCropCorners(QPainter& painter, const QRectF& crop)
{
    constexpr double length = 14;
    const QPainterStateGuard guard(&painter);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 120), 4), QPen(Qt::white, 2)}) {
        painter.setPen(pen);
        for (const auto& [corner, inward] : cornersOf(crop.adjusted(1, 1, -1, -1))) {
            painter.drawPolyline(QPolygonF{corner + QPointF(inward.x() * length, 0), corner,
                                           corner + QPointF(0, inward.y() * length)});
        }
    }
}

} // namespace apn

#pragma once

#include <QPointF>
#include <QRectF>

#include <optional>

class QPainter;

namespace apn {

/// The user's drag of the square crop: by its inside to move it, or by a corner to resize it. All is in the
/// photograph's pixels.
class CropDrag
{
public:
    /// Nothing if the point is neither within `reach` of a corner, nor inside a crop that is `movable`.
    static std::optional<CropDrag> from(const QPointF& point, const QRectF& crop, double reach, bool movable);

    /// The crop stays square, and inside the photograph.
    void moveTo(const QPointF& point, const QSizeF& photo);
    const QRectF& crop() const { return m_crop; }
    Qt::CursorShape cursor() const;

private:
    QRectF m_crop;
    QPointF m_grip;                  ///< from the crop's top left corner to the pointer, in a move
    std::optional<QPointF> m_anchor; ///< the corner that stays, in a resize
    QPointF m_direction;             ///< from that corner into the crop, as 1 or −1 on each axis
};

/// Marks the corners, which are what resizes it.
void paintCropCorners(QPainter& painter, const QRectF& crop);

} // namespace apn

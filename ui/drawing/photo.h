#pragma once

#include "core/base/image.h"

#include <QImage>

#include <memory>

class QPainter;

namespace apn {

/// An upright photograph that is quick to draw at any zoom. Copies share the pixels. Make it on a worker.
class Photo
{
public:
    Photo() = default;
    explicit Photo(RgbImage image);

    bool isNull() const { return !m_pixels; }
    const RgbImage& pixels() const { return *m_pixels; }
    QSize size() const { return m_levels.empty() ? QSize() : m_levels.front().size(); }

    /// Draws the part of the photograph that `toView` puts into `visible`.
    void draw(QPainter& painter, const QTransform& toView, const QRectF& visible) const;
    /// Fills `target` with `part`, which is in the photograph's pixels.
    void drawPart(QPainter& painter, const QRectF& part, const QRectF& target) const;

private:
    std::shared_ptr<const RgbImage> m_pixels;
    std::vector<QImage> m_levels; ///< the full size, then halves of it; Qt's smoothing aliases past a half
};

QImage toQImage(const RgbImage& image);

/// With transparency on white, as readImage() does for files.
RgbImage toRgbImage(const QImage& image);

} // namespace apn

#include "ui/drawing/photo.h"

#include "core/images/decode.h"

#include <QPainter>

#include <algorithm>

namespace apn {
namespace {

/// Shares the image's memory.
QImage viewOf(const RgbImage& image)
{
    return {image.pixels.data(), image.size.width, image.size.height,
            static_cast<qsizetype>(image.offset(0, 1)), QImage::Format_RGB888};
}

int longerSide(const RgbImage& image)
{
    return std::max(image.size.width, image.size.height);
}

} // namespace

Photo::Photo(RgbImage image)
    : m_pixels(std::make_shared<const RgbImage>(std::move(image)))
    , m_levels{viewOf(*m_pixels)}
{
    constexpr int smallestSide = 256;
    RgbImage half;
    for (const RgbImage* last = m_pixels.get(); longerSide(*last) > smallestSide; last = &half) {
        half = reducedImage(*last, longerSide(*last) / 2);
        m_levels.push_back(viewOf(half).copy());
    }
}

void Photo::draw(QPainter& painter, const QTransform& toView, const QRectF& visible) const
{
    const double shownWidth = toView.m11() * size().width() * painter.device()->devicePixelRatio();
    const auto tooSmall =
        std::ranges::find_if(m_levels.begin() + 1, m_levels.end(),
                             [&](const QImage& level) { return level.width() < shownWidth; });
    const QImage& level = *std::prev(tooSmall);
    const QTransform levelToView =
        QTransform::fromScale(static_cast<double>(size().width()) / level.width(),
                              static_cast<double>(size().height()) / level.height()) *
        toView;
    // Only what shows is handed over, since QPainter cannot address more than 32,767 pixels a side.
    const QRect part =
        levelToView.inverted().mapRect(visible).toAlignedRect().adjusted(-1, -1, 1, 1) & level.rect();
    if (part.isEmpty()) {
        return;
    }
    painter.save();
    painter.setClipRect(visible, Qt::IntersectClip);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(levelToView.mapRect(QRectF(part)),
                      level.copy(part).convertToFormat(QImage::Format_RGB32));
    painter.restore();
}

void Photo::drawPart(QPainter& painter, const QRectF& part, const QRectF& target) const
{
    QTransform toView = QTransform::fromTranslate(target.left(), target.top());
    toView.scale(target.width() / part.width(), target.height() / part.height());
    toView.translate(-part.left(), -part.top());
    draw(painter, toView, target);
}

QImage toQImage(const RgbImage& image)
{
    return viewOf(image).convertToFormat(QImage::Format_RGB32);
}

RgbImage toRgbImage(const QImage& image)
{
    RgbImage result = RgbImage::black({.width = image.width(), .height = image.height()});
    QImage canvas(result.pixels.data(), image.width(), image.height(),
                  static_cast<qsizetype>(result.offset(0, 1)), QImage::Format_RGB888);
    canvas.fill(Qt::white);
    QPainter(&canvas).drawImage(canvas.rect(), image);
    return result;
}

} // namespace apn

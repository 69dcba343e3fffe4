#include "ui/drawing/patches.h"

#include "core/base/error.h"
#include "core/images/decode.h"
#include "ui/drawing/heatmap_painting.h"
#include "ui/drawing/photo.h"

#include <QPainter>

namespace apn {

RgbImage patchPixels(const std::string& jpeg)
{
    try {
        return decodeImage(QByteArray::fromStdString(jpeg), {});
    } catch (const Error&) {
        return {.size = {.width = 1, .height = 1}, .pixels = {128, 128, 128}};
    }
}

QImage patchStrip(const PrototypeNote& note, int height)
{
    constexpr int gap = 2;
    const int count = std::min(static_cast<int>(note.patches.size()), 3);
    if (count == 0) {
        return {};
    }
    QImage strip((count * (height + gap)) - gap, height, QImage::Format_ARGB32_Premultiplied);
    strip.fill(Qt::transparent);
    QPainter painter(&strip);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    for (int index = 0; index < count; ++index) {
        painter.drawImage(QRect(index * (height + gap), 0, height, height),
                          toQImage(patchPixels(note.patches[index])));
    }
    return strip;
}

QImage patchAround(const QImage& photo, Point place, int side)
{
    const int cut = std::max(1, std::min(photo.width(), photo.height()) * 2 / 5);
    const QPointF peak(place.x * photo.width(), place.y * photo.height());
    const QPoint corner(std::clamp(qRound(peak.x()) - (cut / 2), 0, photo.width() - cut),
                        std::clamp(qRound(peak.y()) - (cut / 2), 0, photo.height() - cut));
    QImage patch = photo.copy({corner, QSize(cut, cut)})
                       .scaled(side, side, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    QPainter painter(&patch);
    paintPeakCross(painter, (peak - corner) * side / cut, side / 128.0);
    painter.end();
    return patch;
}

} // namespace apn

#include "ui/drawing/patches.h"

#include "core/base/error.h"
#include "core/images/decode.h"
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

} // namespace apn

#include "ui/drawing/signed_map.h"

#include "ui/drawing/colours.h"

#include <cmath>

namespace apn {

QImage withSignedMap(const QImage& picture, const Heatmap& map)
{
    const double largest = std::max({-map.range().low, map.range().high, 1e-30});
    QImage result = picture.convertToFormat(QImage::Format_RGB32);
    for (int y = 0; y < result.height(); ++y) {
        for (int x = 0; x < result.width(); ++x) {
            const double value = map.valueAt(
                {.x = (x + 0.5) / result.width(), .y = (y + 0.5) / result.height()}, Interpolation::Smooth);
            const int grey = qGray(result.pixel(x, y));
            const auto strength = static_cast<float>(0.95 * std::sqrt(std::abs(value) / largest));
            result.setPixelColor(x, y, mixed(QColor(grey, grey, grey), signColour(value >= 0), strength));
        }
    }
    return result;
}

} // namespace apn

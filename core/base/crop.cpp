#include "core/base/crop.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace apn {
namespace {

// Pillow keeps filter weights in fixed point and rounds to bytes between its two passes. The published
// models saw those bytes, and other libraries' resizing differs from them by tens of levels.
constexpr int fractionBits = 22;

/// The run of photograph pixels that makes one crop pixel, and their weights.
struct Taps
{
    int first = 0;
    std::vector<int> weights;
};

Taps triangleTaps(const CropAxis& axis, int index)
{
    const double reach = std::max(axis.scale(), 1.0);
    const double centre = (static_cast<double>(axis.offset + index) + 0.5) * axis.scale();
    const int first = std::max(static_cast<int>(std::lround(centre - reach)), 0);
    const int end = std::min(static_cast<int>(std::lround(centre + reach)), axis.photoLength);

    std::vector<double> heights;
    for (int pixel = first; pixel < end; ++pixel) {
        heights.push_back(std::max(1.0 - (std::abs(pixel + 0.5 - centre) / reach), 0.0));
    }
    const double sum = std::accumulate(heights.begin(), heights.end(), 0.0);
    Taps taps{.first = first, .weights = {}};
    for (const double height : heights) {
        taps.weights.push_back(static_cast<int>(std::lround(std::ldexp(height / sum, fractionBits))));
    }
    return taps;
}

std::vector<Taps> tapsAlong(const CropAxis& axis)
{
    std::vector<Taps> taps;
    taps.reserve(axis.cropLength);
    for (int index = 0; index < axis.cropLength; ++index) {
        taps.push_back(triangleTaps(axis, index));
    }
    return taps;
}

/// Writes the weighted sum of pixels that lie `stride` bytes apart.
void blend(const std::uint8_t* source, std::size_t stride, const std::vector<int>& weights,
           std::uint8_t* target)
{
    constexpr int half = 1 << (fractionBits - 1);
    int red = half;
    int green = half;
    int blue = half;
    for (std::size_t tap = 0; tap < weights.size(); ++tap) {
        const std::uint8_t* pixel = source + (tap * stride);
        red += pixel[0] * weights[tap];
        green += pixel[1] * weights[tap];
        blue += pixel[2] * weights[tap];
    }
    target[0] = static_cast<std::uint8_t>(std::min(red >> fractionBits, 255));
    target[1] = static_cast<std::uint8_t>(std::min(green >> fractionBits, 255));
    target[2] = static_cast<std::uint8_t>(std::min(blue >> fractionBits, 255));
}

CropAxis cropAxis(int length, int shorter, const Preprocessing& preprocessing)
{
    const std::int64_t resized = static_cast<std::int64_t>(preprocessing.shorterSide) * length / shorter;
    const std::int64_t margin = resized - preprocessing.cropSide;
    const std::int64_t half = margin / 2;
    const bool roundUp = margin % 2 == 1 && half % 2 == 1;
    return {.photoLength = length,
            .resizedLength = resized,
            .offset = roundUp ? half + 1 : half,
            .cropLength = preprocessing.cropSide};
}

} // namespace

double CropAxis::toPhoto(double fraction) const
{
    return (static_cast<double>(offset) + (fraction * cropLength)) * scale();
}

double CropAxis::toCrop(double position) const
{
    return ((position / scale()) - static_cast<double>(offset)) / cropLength;
}

CropGeometry cropGeometry(Size photo, const Preprocessing& preprocessing)
{
    const int shorter = std::min(photo.width, photo.height);
    return {.x = cropAxis(photo.width, shorter, preprocessing),
            .y = cropAxis(photo.height, shorter, preprocessing)};
}

RgbImage cropImage(const RgbImage& photo, const Preprocessing& preprocessing)
{
    const CropGeometry geometry = cropGeometry(photo.size, preprocessing);
    const std::vector<Taps> columns = tapsAlong(geometry.x);
    const std::vector<Taps> rows = tapsAlong(geometry.y);
    const int side = preprocessing.cropSide;
    const int top = rows.front().first;
    const int bottom = rows.back().first + static_cast<int>(rows.back().weights.size());

    RgbImage narrowed = RgbImage::black({.width = side, .height = bottom - top});
    for (int y = top; y < bottom; ++y) {
        for (int x = 0; x < side; ++x) {
            blend(&photo.pixels[photo.offset(columns[x].first, y)], RgbImage::channels, columns[x].weights,
                  &narrowed.pixels[narrowed.offset(x, y - top)]);
        }
    }

    RgbImage crop = RgbImage::black({.width = side, .height = side});
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            blend(&narrowed.pixels[narrowed.offset(x, rows[y].first - top)], narrowed.offset(0, 1),
                  rows[y].weights, &crop.pixels[crop.offset(x, y)]);
        }
    }
    return crop;
}

} // namespace apn

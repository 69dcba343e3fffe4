#include "core/base/crop.h"

#include <algorithm>
#include <cmath>
#include <cstring>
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

    int end() const { return first + static_cast<int>(weights.size()); }
};

/// A triangle, or Keys's cubic with a slope of −0.5 at 1.
double filterHeight(double distance, bool bicubic)
{
    if (!bicubic) {
        return std::max(1.0 - distance, 0.0);
    }
    if (distance < 1) {
        return (((1.5 * distance) - 2.5) * distance * distance) + 1;
    }
    return distance < 2 ? -0.5 * (distance - 1) * (distance - 2) * (distance - 2) : 0;
}

Taps tapsAt(const CropAxis& axis, int index, bool bicubic)
{
    const double stretch = std::max(axis.scale(), 1.0);
    const double reach = bicubic ? 2 * stretch : stretch;
    const double centre = (static_cast<double>(axis.offset + index) + 0.5) * axis.scale();
    const int first = std::max(static_cast<int>(std::lround(centre - reach)), 0);
    const int end = std::min(static_cast<int>(std::lround(centre + reach)), axis.photoLength);

    std::vector<double> heights;
    heights.reserve(end - first);
    for (int pixel = first; pixel < end; ++pixel) {
        heights.push_back(filterHeight(std::abs(pixel + 0.5 - centre) / stretch, bicubic));
    }
    const double sum = std::accumulate(heights.begin(), heights.end(), 0.0);
    Taps taps{.first = first, .weights = {}};
    taps.weights.reserve(heights.size());
    for (const double height : heights) {
        taps.weights.push_back(static_cast<int>(std::lround(std::ldexp(height / sum, fractionBits))));
    }
    return taps;
}

std::vector<Taps> tapsAlong(const CropAxis& axis, bool bicubic)
{
    std::vector<Taps> taps;
    taps.reserve(axis.cropLength);
    for (int index = 0; index < axis.cropLength; ++index) {
        taps.push_back(tapsAt(axis, index, bicubic));
    }
    return taps;
}

/// Pixels that lie side by side across the direction of a pass. They get the same weights, so vector
/// instructions can take them together.
constexpr int bandPixels = 32;
using Band = std::array<std::uint8_t, bandPixels * RgbImage::channels>;

/// The weighted sum of the bands that start at `bands`.
[[gnu::always_inline]] inline Band weightedSum(const Band* bands, const std::vector<int>& weights)
{
    std::array<int, sizeof(Band)> sums{};
    for (std::size_t tap = 0; tap < weights.size(); ++tap) {
        for (std::size_t index = 0; index < sums.size(); ++index) {
            sums[index] += bands[tap][index] * weights[tap];
        }
    }
    constexpr int half = 1 << (fractionBits - 1);
    Band rounded{};
    for (std::size_t index = 0; index < sums.size(); ++index) {
        rounded[index] = static_cast<std::uint8_t>(std::clamp((sums[index] + half) >> fractionBits, 0, 255));
    }
    return rounded;
}

#ifdef __x86_64__
[[gnu::target("avx2")]] Band weightedSumWithAvx2(const Band* bands, const std::vector<int>& weights)
{
    return weightedSum(bands, weights);
}
#endif

Band blend(const Band* bands, const std::vector<int>& weights)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        return weightedSumWithAvx2(bands, weights);
    }
#endif
    return weightedSum(bands, weights);
}

/// The first pass, for the rows from `top` to before `bottom`. The result has a list of those rows for each
/// band of columns.
std::vector<std::vector<Band>> narrowed(const RgbImage& photo, const std::vector<Taps>& columns, int top,
                                        int bottom)
{
    constexpr std::size_t pixel = RgbImage::channels;
    const int left = columns.front().first;
    std::vector result((columns.size() + bandPixels - 1) / bandPixels, std::vector<Band>(bottom - top));
    std::vector<Band> turned(columns.back().end() - left);
    for (int first = top; first < bottom; first += bandPixels) {
        const int count = std::min(bandPixels, bottom - first);
        for (int y = 0; y < count; ++y) {
            for (const std::uint8_t* next = &photo.pixels[photo.offset(left, first + y)];
                 Band& band : turned) {
                std::memcpy(&band[y * pixel], next, pixel);
                next += pixel;
            }
        }
        for (std::size_t x = 0; x < columns.size(); ++x) {
            const Band blended = blend(&turned[columns[x].first - left], columns[x].weights);
            Band* rows = &result[x / bandPixels][first - top];
            for (int y = 0; y < count; ++y) {
                std::memcpy(&rows[y][x % bandPixels * pixel], &blended[y * pixel], pixel);
            }
        }
    }
    return result;
}

CropAxis cropAxis(int length, int shorter, const Preprocessing& preprocessing)
{
    const std::int64_t resized = static_cast<std::int64_t>(preprocessing.shorterSide) * length /
                                 (preprocessing.framing == Framing::Whole ? length : shorter);
    const std::int64_t margin = resized - preprocessing.cropSide;
    const std::int64_t half = margin / 2;
    const bool roundUp =
        preprocessing.framing != Framing::CentreRoundedDown && margin % 2 == 1 && half % 2 == 1;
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

CropGeometry cropGeometry(Size photo, const CropBox& box, int cropSide)
{
    const double side = std::clamp<double>(box.side, 1, std::min(photo.width, photo.height));
    const auto along = [&](int length, double start) {
        CropAxis axis{.photoLength = length,
                      .resizedLength = std::llround(length / side * cropSide),
                      .cropLength = cropSide};
        axis.offset = std::llround(
            std::clamp(start / axis.scale(), 0.0, static_cast<double>(axis.resizedLength - cropSide)));
        return axis;
    };
    return {.x = along(photo.width, box.left), .y = along(photo.height, box.top)};
}

CropGeometry wholeGeometry(Size photo, int cropSide)
{
    return cropGeometry(photo, {.shorterSide = cropSide, .cropSide = cropSide, .framing = Framing::Whole});
}

RgbImage cropImage(const RgbImage& photo, const Preprocessing& preprocessing, const CropGeometry& geometry)
{
    const std::vector<Taps> rows = tapsAlong(geometry.y, preprocessing.bicubic);
    const int side = preprocessing.cropSide;
    const int top = rows.front().first;

    RgbImage crop = RgbImage::black({.width = side, .height = side});
    for (int x = 0; const std::vector<Band>& bands :
                    narrowed(photo, tapsAlong(geometry.x, preprocessing.bicubic), top, rows.back().end())) {
        for (int y = 0; y < side; ++y) {
            std::memcpy(&crop.pixels[crop.offset(x, y)],
                        blend(&bands[rows[y].first - top], rows[y].weights).data(),
                        std::min(bandPixels, side - x) * RgbImage::channels);
        }
        x += bandPixels;
    }
    return crop;
}

} // namespace apn

#include "core/images/overlay.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace apn {
namespace {

constexpr int levels = 256;
using Palette = std::array<Rgb, levels>;

Palette makePalette(cv::ColormapTypes type)
{
    cv::Mat1b ramp(1, levels);
    std::iota(ramp.begin(), ramp.end(), 0);
    cv::Mat3b colours;
    cv::applyColorMap(ramp, colours, type);
    Palette palette{};
    std::ranges::transform(std::span(colours[0], levels), palette.begin(),
                           [](const cv::Vec3b& bgr) { return Rgb{bgr[2], bgr[1], bgr[0]}; });
    return palette;
}

/// Most cells of a map match a little, so the light begins only in its upper half.
Palette spotlightPalette()
{
    constexpr double dark = 0.45;
    constexpr double lit = 0.9;
    Palette palette{};
    for (int level = 0; Rgb& grey : palette) {
        const double rise = std::clamp(((level++ / (levels - 1.0)) - dark) / (lit - dark), 0.0, 1.0);
        grey.fill(cv::saturate_cast<std::uint8_t>(255 * rise * rise * (3 - (2 * rise))));
    }
    return palette;
}

/// The map at a few hundred pixels a side. OpenCV's linear resize aligns cell centres, as Heatmap::valueAt()
/// does.
cv::Mat1f upsampled(const Heatmap& map, Interpolation interpolation)
{
    constexpr int targetSide = 448;
    const cv::Mat cells = cv::Mat(map.cells.values).reshape(1, static_cast<int>(map.cells.rows));
    const int factor = std::max(1, targetSide / std::max(cells.rows, cells.cols));
    cv::Mat1f values;
    cv::resize(cells, values, cells.size() * factor, 0, 0,
               interpolation == Interpolation::Smooth ? cv::INTER_LINEAR : cv::INTER_NEAREST_EXACT);
    return values;
}

} // namespace

Rgb colourAt(ColourMap map, double fraction)
{
    static const std::array palettes{makePalette(cv::COLORMAP_VIRIDIS), makePalette(cv::COLORMAP_INFERNO),
                                     makePalette(cv::COLORMAP_MAGMA),   makePalette(cv::COLORMAP_CIVIDIS),
                                     makePalette(cv::COLORMAP_TURBO),   spotlightPalette()};
    return palettes.at(static_cast<std::size_t>(map))
        .at(cvRound(std::clamp(fraction, 0.0, 1.0) * (levels - 1)));
}

RgbImage colourHeatmap(const Heatmap& map, ValueRange range, ColourMap colours, Interpolation interpolation)
{
    const cv::Mat1f values = upsampled(map, interpolation);
    RgbImage image = RgbImage::black({.width = values.cols, .height = values.rows});
    auto pixel = image.pixels.begin();
    for (const float value : values) {
        pixel = std::ranges::copy(colourAt(colours, range.fraction(value)), pixel).out;
    }
    return image;
}

double outlineLevel(const Heatmap& map)
{
    const ValueRange range = map.range();
    return std::lerp(range.low, range.high, 0.75);
}

std::vector<std::vector<Point>> peakOutlines(const Heatmap& map, Interpolation interpolation)
{
    if (const ValueRange range = map.range(); range.high <= range.low) {
        return {};
    }
    const cv::Mat1f values = upsampled(map, interpolation);
    std::vector<std::vector<cv::Point>> contours;
    cv::findContours(values >= outlineLevel(map), contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);

    std::vector<std::vector<Point>> outlines;
    for (const std::vector<cv::Point>& contour : contours) {
        std::vector<cv::Point> corners;
        cv::approxPolyDP(contour, corners, 0.9, true); // takes out the pixel steps
        std::vector<Point>& outline = outlines.emplace_back();
        for (const cv::Point& corner : corners) {
            outline.push_back({.x = (corner.x + 0.5) / values.cols, .y = (corner.y + 0.5) / values.rows});
        }
    }
    return outlines;
}

} // namespace apn

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace apn {

struct Size
{
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
};

/// A position in continuous pixel coordinates: (0, 0) is the top left corner of the first pixel, whose
/// centre is (0.5, 0.5).
struct Point
{
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

/// An upright image: rows from the top, three bytes (red, green, blue) a pixel, no padding.
struct RgbImage
{
    static constexpr std::size_t channels = 3;

    Size size;
    std::vector<std::uint8_t> pixels;

    static RgbImage black(Size size)
    {
        return {.size = size, .pixels = std::vector<std::uint8_t>(channels * size.width * size.height)};
    }

    /// Where the pixel's red byte is in `pixels`.
    std::size_t offset(int x, int y) const
    {
        return ((static_cast<std::size_t>(y) * size.width) + x) * channels;
    }

    bool operator==(const RgbImage&) const = default;
};

} // namespace apn

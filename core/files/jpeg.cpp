#include "core/files/jpeg.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace apn {

std::string jpegOf(const RgbImage& image)
{
    constexpr int quality = 88;
    cv::Mat reversed;
    cv::cvtColor(cv::Mat(image.pixels).reshape(RgbImage::channels, image.size.height), reversed,
                 cv::COLOR_RGB2BGR);
    std::vector<std::uint8_t> bytes;
    cv::imencode(".jpg", reversed, bytes, {cv::IMWRITE_JPEG_QUALITY, quality, cv::IMWRITE_JPEG_OPTIMIZE, 1});
    return {bytes.begin(), bytes.end()};
}

} // namespace apn

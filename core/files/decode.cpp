#include "core/files/decode.h"

#include "core/files/file_io.h"
#include "core/files/image_files.h"
#include "core/files/tiff_tags.h"

#include <QMimeDatabase>

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <mutex>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qint64 maxFileBytes = qint64{2000} << 20; // OpenCV counts a buffer's bytes in an int

Error tooLarge()
{
    return {{},
            "the image is larger than the limit of " + std::to_string(maxImagePixels / 1'000'000) +
                " megapixels",
            "Save a smaller copy."};
}

/// OpenCV cannot be asked for an image's size. It reads the header and then asks for the pixels' memory, so
/// that is where the limit is applied.
class LimitedAllocator : public cv::MatAllocator
{
public:
    cv::UMatData* allocate(int dimensions, const int* sizes, int type, void* data, std::size_t* step,
                           cv::AccessFlag access, cv::UMatUsageFlags usage) const override
    {
        if (dimensions == 2 && std::int64_t{sizes[0]} * sizes[1] > maxImagePixels) {
            throw tooLarge();
        }
        return cv::Mat::getStdAllocator()->allocate(dimensions, sizes, type, data, step, access, usage);
    }

    bool allocate(cv::UMatData* data, cv::AccessFlag access, cv::UMatUsageFlags usage) const override
    {
        return cv::Mat::getStdAllocator()->allocate(data, access, usage);
    }

    void deallocate(cv::UMatData* data) const override { cv::Mat::getStdAllocator()->deallocate(data); }
};

void configureOpenCv()
{
    static LimitedAllocator allocator;
    static std::once_flag once;
    std::call_once(once, [] {
        cv::Mat::setDefaultAllocator(&allocator);
        cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    });
}

Error undecodable(const QByteArray& bytes)
{
    const QMimeType type = QMimeDatabase().mimeTypeForData(bytes);
    if (!type.name().startsWith(u"image/")) {
        return {{}, "this is not an image"};
    }
    const std::string format =
        type.name().section(u'/', 1).remove(u"x-"_s).section(u'+', 0, 0).toUpper().toStdString();
    const auto known = [](const QString& suffix) { return decodableSuffixes().contains(suffix); };
    if (std::ranges::any_of(type.suffixes(), known)) {
        return {{}, "the " + format + " ends early or is damaged"};
    }
    return {{}, "the " + format + " format cannot be read", "Save it as JPEG or PNG."};
}

cv::Mat toBytes(const cv::Mat& image)
{
    if (image.depth() == CV_8U) {
        return image;
    }
    if (image.depth() != CV_16U) {
        throw Error({}, "the image has signed or floating-point samples, whose range is unknown",
                    "Save it with 8 or 16 bits a channel.");
    }
    cv::Mat bytes;
    image.convertTo(bytes, CV_8U, 255.0 / 65535);
    return bytes;
}

void compositeOnWhite(cv::Mat& image, bool premultiplied)
{
    for (cv::Vec4b& pixel : cv::Mat4b(image)) {
        const int alpha = pixel[3];
        for (int channel = 0; channel < 3; ++channel) {
            const int colour = pixel[channel] * (premultiplied ? 255 : alpha);
            pixel[channel] = cv::saturate_cast<uchar>((colour + (255 * (255 - alpha)) + 127) / 255);
        }
    }
}

cv::Mat upright(cv::Mat image, int orientation)
{
    // Orientations 5 to 8 are 1 to 4 with rows and columns exchanged first.
    if (orientation > 4) {
        image = image.t();
    }
    constexpr std::array flipCodes{1, -1, 0}; // left to right, both ways, top to bottom
    if (const int flip = (orientation - 1) % 4; flip > 0) {
        cv::flip(image, image, flipCodes.at(flip - 1));
    }
    return image;
}

cv::Mat asMat(RgbImage& image)
{
    return {image.size.height, image.size.width, CV_8UC3, image.pixels.data()};
}

RgbImage decode(const QByteArray& bytes)
{
    if (bytes.isEmpty()) {
        throw Error({}, "the file is empty");
    }
    // imdecode refuses a truncated JPEG, where imread would fill the rest with grey.
    std::vector<int> kinds;
    std::vector<std::vector<std::uint8_t>> metadata;
    // As unsigned bytes, which the WebP and AVIF decoders insist on.
    const cv::_InputArray buffer(reinterpret_cast<const uchar*>(bytes.constData()),
                                 static_cast<int>(bytes.size()));
    cv::Mat pixels = cv::imdecodeWithMetadata(buffer, kinds, metadata, cv::IMREAD_UNCHANGED);
    if (pixels.empty()) {
        throw undecodable(bytes);
    }
    // libtiff multiplies the colours of an 8-bit TIFF by their alpha, and leaves others as they are stored.
    const bool premultiplied = (bytes.startsWith("II") || bytes.startsWith("MM")) &&
                               (pixels.depth() == CV_8U || isPremultipliedTiff(bytes));
    pixels = toBytes(pixels);
    if (const auto exif = std::ranges::find(kinds, cv::IMAGE_METADATA_EXIF); exif != kinds.end()) {
        pixels = upright(pixels, exifOrientation(metadata.at(exif - kinds.begin())));
    }
    if (pixels.channels() == 4) {
        compositeOnWhite(pixels, premultiplied);
    }
    RgbImage image = RgbImage::black({.width = pixels.cols, .height = pixels.rows});
    cv::cvtColor(pixels, asMat(image), pixels.channels() == 1 ? cv::COLOR_GRAY2RGB : cv::COLOR_BGR2RGB);
    return image;
}

} // namespace

RgbImage readImage(const QString& path)
{
    return decodeImage(readImageBytes(path), path);
}

QByteArray readImageBytes(const QString& path)
{
    return readFile(path, maxFileBytes);
}

RgbImage decodeImage(const QByteArray& bytes, const QString& path)
{
    // These are TIFFs whose first picture is a small preview, which must not pass for the photograph.
    static const QStringList rawSuffixes =
        u"3fr arw cr2 cr3 dng iiq nef nrw orf pef raf rw2 srw"_s.split(u' ');
    if (rawSuffixes.contains(path.section(u'.', -1), Qt::CaseInsensitive)) {
        throw fileError(path, u"a camera's raw format cannot be read"_s, u"Save it as JPEG or PNG."_s);
    }
    configureOpenCv();
    try {
        return decode(bytes);
    } catch (const Error& error) {
        throw error.inFile(path.toStdString());
    } catch (const cv::Exception& error) {
        if (error.err.find("CV_IO_MAX_IMAGE") != std::string::npos) {
            throw tooLarge().inFile(path.toStdString());
        }
        throw fileError(path, u"the image cannot be decoded (%1)"_s.arg(QString::fromStdString(error.err)));
    }
}

RgbImage reducedImage(const RgbImage& image, int longerSide)
{
    const double scale = static_cast<double>(longerSide) / std::max(image.size.width, image.size.height);
    const auto scaled = [scale](int length) {
        return std::max(1, static_cast<int>(std::lround(length * scale)));
    };
    RgbImage reduced =
        RgbImage::black({.width = scaled(image.size.width), .height = scaled(image.size.height)});
    const cv::Mat source = cv::Mat(image.pixels).reshape(3, image.size.height); // shares the pixels
    const cv::Mat target = asMat(reduced);
    cv::resize(source, target, target.size(), 0, 0, cv::INTER_AREA);
    return reduced;
}

} // namespace apn

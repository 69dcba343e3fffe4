#include "core/images/decode.h"

#include "core/files/file_io.h"
#include "core/files/mapped_file.h"
#include "core/images/srgb.h"

#include <QFileInfo>

#include <opencv2/imgproc.hpp>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qint64 maxFileBytes = qint64{2000} << 20;

// Two budgets, which a thread takes in this order, since a file's pixels are known only once it is read.
ByteBudget::Share takeForFile(std::int64_t bytes)
{
    static ByteBudget budget(std::int64_t{512} << 20);
    return budget.take(bytes);
}

auto takingForPixels(ByteBudget::Share& share)
{
    static ByteBudget budget(std::int64_t{1} << 30);
    return [&share](std::int64_t bytes) {
        share.reset();
        share = budget.take(bytes);
    };
}

cv::Mat asMat(RgbImage& image)
{
    return {image.size.height, image.size.width, CV_8UC3, image.pixels.data()};
}

RgbImage upright(RgbImage image, int orientation)
{
    // Orientations 5 to 8 are 1 to 4 with rows and columns exchanged first.
    if (orientation > 4) {
        RgbImage exchanged = RgbImage::black({.width = image.size.height, .height = image.size.width});
        cv::transpose(asMat(image), asMat(exchanged));
        image = std::move(exchanged);
    }
    constexpr std::array flipCodes{1, -1, 0}; // left to right, both ways, top to bottom
    if (const int flip = (orientation - 1) % 4; flip > 0) {
        cv::flip(asMat(image), asMat(image), flipCodes.at(flip - 1));
    }
    return image;
}

SampleRange sampleRangeOf(const StoredImage& image)
{
    unsigned usedBits = 0;
    unsigned unlikeBytes = 0;
    forEachRow(image.colours(), [&](std::span<const std::uint8_t> row) {
        for (const unsigned sample :
             std::span(reinterpret_cast<const std::uint16_t*>(row.data()), row.size() / 2)) {
            usedBits |= sample;
            unlikeBytes |= (sample >> 8U) ^ (sample & 255U);
        }
    });
    return {.usedBits = usedBits, .fromBytes = unlikeBytes == 0};
}

RgbImage decodeWithin(ByteBudget::Share& share, const QByteArray& bytes, const QString& path)
{
    // These are TIFFs whose first picture is a small preview, which must not pass for the photograph.
    static const QStringList rawSuffixes =
        u"3fr arw cr2 cr3 dng iiq nef nrw orf pef raf rw2 srw"_s.split(u' ');
    if (rawSuffixes.contains(path.section(u'.', -1), Qt::CaseInsensitive)) {
        throw fileError(path, u"a camera's raw format cannot be read"_s, u"Save it as JPEG or PNG."_s);
    }
    try {
        StoredImage stored = openStoredImage(bytes, takingForPixels(share));
        int bits = stored.white ? 0 : sampleDepthOf(path);
        if (!stored.white && bits == 0) {
            bits = sampleRangeOf(stored).depth();
            stored = openStoredImage(bytes, [](std::int64_t) {});
        }
        return upright(inSrgb(stored, stored.white.value_or((1 << bits) - 1)), stored.orientation);
    } catch (const Error& error) {
        throw error.inFile(path.toStdString());
    } catch (const vips::VError&) {
        throw undecodable(bytes).inFile(path.toStdString());
    }
}

/// Only what `look` asks for is read from disk. A file that cannot be read gives an empty result, since
/// scoring reports it.
template <typename Result>
Result lookInto(const QString& path, const auto& look)
{
    try {
        const MappedFile file(path, maxFileBytes);
        const QByteArray bytes = QByteArray::fromRawData(file.bytes().data(), file.bytes().size());
        ByteBudget::Share share;
        return look(openStoredImage(bytes, takingForPixels(share)));
    } catch (const Error&) {
        return {};
    } catch (const vips::VError&) {
        return {};
    }
}

} // namespace

RgbImage readImage(const QString& path)
{
    return ImageFile(path).decode();
}

ImageFile::ImageFile(const QString& path)
    : m_path(path)
    , m_fileShare(takeForFile(QFileInfo(path).size()))
    , m_bytes(readFile(path, maxFileBytes))
{
}

RgbImage ImageFile::decode()
{
    return decodeWithin(m_pixelShare, m_bytes, m_path);
}

RgbImage decodeImage(const QByteArray& bytes, const QString& path)
{
    ByteBudget::Share share;
    return decodeWithin(share, bytes, path);
}

std::optional<SampleRange> untaggedRangeOf(const QString& path)
{
    return lookInto<std::optional<SampleRange>>(path, [](const StoredImage& stored) {
        return stored.white ? std::nullopt : std::optional(sampleRangeOf(stored));
    });
}

bool isPlainImage(const QString& path)
{
    return lookInto<bool>(path, [](const StoredImage& stored) {
        const bool isPng = QByteArrayView(stored.samples.get_string(VIPS_META_LOADER)).startsWith("png");
        const bool greyWithAlpha = stored.samples.bands() == 2; // some pass over a transparent grey
        return (isPng || !stored.jpeg.isEmpty()) && !greyWithAlpha &&
               isSrgbAlready(stored, stored.white.value_or(0));
    });
}

std::optional<RgbImage> readCrop(const QString& path, const Preprocessing& preprocessing,
                                 const CropGeometry& crop)
try {
    ImageFile file(path);
    const RgbImage photo = file.decode();
    return photo.size == crop.photoSize() ? std::optional(cropImage(photo, preprocessing, crop))
                                          : std::nullopt;
} catch (const Error&) {
    return std::nullopt;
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

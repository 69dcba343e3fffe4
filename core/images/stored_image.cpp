#include "core/images/stored_image.h"

#include "core/files/image_files.h"
#include "core/images/decode.h"
#include "core/images/jxl_header.h"
#include "core/images/tiff_tags.h"

#include <QMimeDatabase>
#include <QtEndian>

#include <bit>

using namespace Qt::StringLiterals;
using vips::VImage;

namespace apn {
namespace {

constexpr int mostOfSixteenBits = 65'535;

/// Such as "Png", from the name of libvips's reader; empty if it has none.
QString readerOf(const QByteArray& bytes)
{
    const char* name = vips_foreign_find_load_buffer(bytes.constData(), bytes.size());
    QString reader = QString::fromLatin1(name).remove(u"VipsForeignLoad"_s).remove(u"Buffer"_s);
    // ImageMagick would take hundreds of formats, some of which run other programs.
    if (reader.startsWith(u"Magick")) {
        return bytes.startsWith("BM") ? u"Bmp"_s : QString();
    }
    return reader;
}

std::int64_t pixelsWithinLimit(std::int64_t width, std::int64_t height)
{
    const std::int64_t pixels = std::abs(width * height);
    constexpr std::int64_t longestSide = 100'000; // libvips holds many whole rows at once
    if (pixels > maxImagePixels || std::max(std::abs(width), std::abs(height)) > longestSide) {
        throw Error({},
                    "the image is larger than the limit of " + std::to_string(maxImagePixels / 1'000'000) +
                        " megapixels, or of 100,000 pixels a side",
                    "Save a smaller copy.");
    }
    return pixels;
}

std::int64_t pixelsOfBmp(const QByteArray& bytes)
{
    std::array<char, 26> header{};
    std::ranges::copy(bytes.left(header.size()), header.begin());
    const auto at = [&]<typename Number>(int offset, Number) {
        return qFromLittleEndian<Number>(&header.at(offset));
    };
    constexpr int oldestHeaderBytes = 12;
    return at(14, qint32{}) == oldestHeaderBytes ? pixelsWithinLimit(at(18, quint16{}), at(20, quint16{}))
                                                 : pixelsWithinLimit(at(18, qint32{}), at(22, qint32{}));
}

int numberIn(const VImage& image, const char* field, int fallback)
{
    const GType type = image.get_typeof(field);
    if (type == G_TYPE_DOUBLE) {
        return static_cast<int>(std::clamp<double>(image.get_double(field), 0, mostOfSixteenBits));
    }
    return type == G_TYPE_INT ? image.get_int(field) : fallback;
}

VImage load(const QByteArray& bytes, const QString& reader, const TiffTags* tiff,
            const std::function<void(std::int64_t)>& reserve)
{
    // libvips reads BMP, and TIFF of packed samples such as 12 bits, only through ImageMagick. That decodes
    // all pixels with the header, into four floats each.
    if (reader == u"Bmp" || (tiff != nullptr && tiff->bitsPerSample > 8 && tiff->bitsPerSample < 16)) {
        reserve(24 * (tiff != nullptr ? pixelsWithinLimit(tiff->size.width, tiff->size.height)
                                      : pixelsOfBmp(bytes)));
        const std::unique_ptr<VipsArea, decltype(&vips_area_unref)> blob(
            VIPS_AREA(vips_blob_new(nullptr, bytes.constData(), bytes.size())), vips_area_unref);
        return VImage::magickload_buffer(reinterpret_cast<VipsBlob*>(blob.get()));
    }
    // To libvips, a damaged tile is only a warning.
    const bool strictly = tiff != nullptr && tiff->isTidyAndTiled;
    const bool streams = reader == u"Jpeg" || reader == u"Png";
    vips::VOption* options = VImage::option()
                                 ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                 ->set("fail_on", strictly ? VIPS_FAIL_ON_WARNING : VIPS_FAIL_ON_ERROR);
    if (streams) {
        options->set("unlimited", true); // of text chunks and of warnings
    }
    VImage image = VImage::new_from_buffer(bytes.constData(), bytes.size(), "", options);
    const bool heldWhole = !streams || numberIn(image, "interlaced", 0) != 0;
    const bool turned = vips_image_get_orientation(image.get_image()) != 1;
    const auto stored = static_cast<std::int64_t>(VIPS_IMAGE_SIZEOF_PEL(image.get_image()));
    reserve(pixelsWithinLimit(image.width(), image.height()) *
            ((turned ? 6 : 3) + (heldWhole ? 2 * stored : 0)));
    return image;
}

std::optional<int> whiteOf(const VImage& image, const TiffTags* tiff)
{
    const bool wide = image.format() == VIPS_FORMAT_USHORT;
    const int bits = tiff != nullptr ? tiff->bitsPerSample : numberIn(image, VIPS_META_BITS_PER_SAMPLE, 16);
    const int largest = tiff != nullptr && wide ? tiff->largestSample : numberIn(image, "ppm-max-value", 0);
    // Some programs write a TIFF's brightest pixel there, which says nothing about its depth.
    const bool isDepth = tiff == nullptr || (bits == 16 && std::has_single_bit(largest + 1U));
    if (largest > 0 && largest < mostOfSixteenBits && isDepth) {
        return largest;
    }
    if (!wide) {
        return 255;
    }
    // libvips widens the samples of a stated depth, and only a photo editor gives 16 bits a profile.
    return bits < 16 || image.get_typeof(VIPS_META_ICC_NAME) != 0 ? std::optional(mostOfSixteenBits)
                                                                  : std::nullopt;
}

/// How many are colours, and which is alpha.
std::pair<int, std::optional<int>> bandsOf(const VImage& image, const TiffTags* tiff)
{
    const int bands = image.bands();
    const bool cmyk = image.interpretation() == VIPS_INTERPRETATION_CMYK && bands >= 4;
    std::optional<int> alpha =
        bands == (cmyk ? 5 : 4) || bands == 2 ? std::optional(bands - 1) : std::nullopt;
    if (tiff != nullptr) {
        alpha = tiff->alpha > 0 && tiff->alpha < bands ? tiff->alpha : std::nullopt;
    }
    const int colourBands = alpha.value_or(bands);
    if (colourBands > 4 && !cmyk && (tiff == nullptr || !tiff->isRgb)) {
        throw Error(
            {}, "the image has " + std::to_string(bands) + " bands, and does not say which are its colours",
            "Save the red, green and blue bands as an image of their own.");
    }
    const int greyOrRgb = colourBands >= 3 ? 3 : 1;
    return {cmyk ? 4 : greyOrRgb, alpha};
}

} // namespace

StoredImage openStoredImage(const QByteArray& bytes, const std::function<void(std::int64_t)>& reserve)
{
    if (bytes.isEmpty()) {
        throw Error({}, "the file is empty");
    }
    startVips();
    const QString reader = readerOf(bytes);
    if (reader.isEmpty()) {
        throw undecodable(bytes);
    }
    const std::optional<TiffTags> tags = reader == u"Tiff" ? readTiffTags(bytes) : std::nullopt;
    const TiffTags* tiff = tags ? &*tags : nullptr;
    VImage image = load(bytes, reader, tiff, reserve);
    if (const auto space = image.interpretation(); space == VIPS_INTERPRETATION_LABQ ||
                                                   space == VIPS_INTERPRETATION_LABS ||
                                                   (space == VIPS_INTERPRETATION_scRGB && reader == u"Jxl")) {
        image = image.colourspace(VIPS_INTERPRETATION_sRGB).copy();
        image.remove(VIPS_META_ICC_NAME);
    }
    if (reader == u"Jxl" && hasDefaultLinearMark(bytes)) {
        image = image.copy();
        image.remove(VIPS_META_ICC_NAME);
    }
    if (image.format() != VIPS_FORMAT_UCHAR && image.format() != VIPS_FORMAT_USHORT) {
        throw Error({}, "the image has signed, 32-bit or floating-point samples, whose range is unknown",
                    "Save it with 8 or 16 bits a channel.");
    }
    const auto [colourBands, alpha] = bandsOf(image, tiff);
    // libvips has turned such a TIFF round as if all 16 bits were used.
    const bool negative = tags && tags->zeroIsWhite && tags->bitsPerSample == 16 && image.bands() == 1;
    StoredImage stored{.samples = negative ? image.invert() : image,
                       .colourBands = colourBands,
                       .alphaBand = alpha,
                       .white = whiteOf(image, tiff),
                       .negative = negative,
                       .orientation = vips_image_get_orientation(image.get_image()),
                       .jpeg = reader == u"Jpeg" ? QByteArrayView(bytes) : QByteArrayView()};
    if (image.get_typeof(VIPS_META_ICC_NAME) != 0) {
        std::size_t length = 0;
        const auto* profile = static_cast<const char*>(image.get_blob(VIPS_META_ICC_NAME, &length));
        stored.profile = QByteArray(profile, static_cast<qsizetype>(length));
    }
    return stored;
}

Error undecodable(const QByteArray& bytes)
{
    const QMimeType type = QMimeDatabase().mimeTypeForData(bytes);
    const bool isImage = type.name().startsWith(u"image/");
    const std::string format =
        isImage ? type.name().section(u'/', 1).remove(u"x-"_s).section(u'+', 0, 0).toUpper().toStdString()
                : "image";
    const auto known = [](const QString& suffix) { return decodableSuffixes().contains(suffix); };
    if (!readerOf(bytes).isEmpty() || std::ranges::any_of(type.suffixes(), known)) {
        return {{}, "the " + format + " ends early or is damaged"};
    }
    return isImage ? Error({}, "the " + format + " format cannot be read", "Save it as JPEG or PNG.")
                   : Error({}, "this is not an image");
}

} // namespace apn

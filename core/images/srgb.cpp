#include "core/images/srgb.h"

#include <QCache>

#include <turbojpeg.h>

#include <mutex>

using vips::VImage;

namespace apn {
namespace {

/// Rounded to the nearest byte, or clipped.
VImage asBytes(const VImage& image, double scale = 1)
{
    return image.linear(scale, 0.5, VImage::option()->set("uchar", true));
}

VImage throughProfile(const VImage& colours, const QByteArray& profile)
{
    const bool wide = colours.format() == VIPS_FORMAT_USHORT;
    const VipsInterpretation grey = wide ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
    const VipsInterpretation rgb = wide ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
    const VipsInterpretation space = colours.bands() == 1 ? grey : rgb;
    const VImage tagged = colours.copy(
        VImage::option()->set("interpretation", colours.bands() == 4 ? VIPS_INTERPRETATION_CMYK : space));
    vips_image_set_blob_copy(tagged.get_image(), VIPS_META_ICC_NAME, profile.constData(), profile.size());
    return tagged.icc_transform(
        "srgb",
        VImage::option()->set("embedded", true)->set("depth", 8)->set("black_point_compensation", true));
}

/// Whether the profile moves any of a lattice of colours by more than the many profiles that stand for sRGB
/// do. The farthest of those is a plain gamma of 2.2, which moves the shadows by 9 levels.
bool movesColours(const QByteArray& profile, int bands)
{
    constexpr int steps = 6;
    constexpr int sameWithin = 10;
    std::vector<std::uint8_t> lattice;
    for (int colour = 0; colour < steps * steps * steps; ++colour) {
        for (int band = 0, rest = colour; band < bands; ++band, rest /= steps) {
            lattice.push_back(rest % steps * 255 / (steps - 1));
        }
    }
    const VImage probe = VImage::new_from_memory(lattice.data(), lattice.size(), steps * steps * steps, 1,
                                                 bands, VIPS_FORMAT_UCHAR);
    return (throughProfile(probe, profile) - probe).abs().max() > sameWithin;
}

/// A damaged profile, or one for another number of bands, is passed over, as image viewers do.
bool needsProfile(const QByteArray& profile, int bands)
{
    if (profile.isEmpty()) {
        return false;
    }
    static std::mutex mutex;
    static QCache<std::pair<QByteArray, int>, bool> known(16 << 20);
    const std::scoped_lock lock(mutex);
    if (const bool* needed = known.object({profile, bands})) {
        return *needed;
    }
    bool needed = false;
    try {
        const VImage sample = VImage::black(1, 1, VImage::option()->set("bands", bands));
        needed =
            vips_icc_is_compatible_profile(sample.get_image(), profile.constData(), profile.size()) != 0 &&
            (bands == 4 || movesColours(profile, bands));
    } catch (const vips::VError&) {
        needed = false;
    }
    known.insert({profile, bands}, std::make_unique<bool>(needed).release(), profile.size());
    return needed;
}

/// The same with 8-bit samples of grey or sRGB.
StoredImage converted(const StoredImage& image, int white)
{
    VImage colours = image.negative ? (white - image.colours()).cast(VIPS_FORMAT_USHORT) : image.colours();
    const int most = image.samples.format() == VIPS_FORMAT_USHORT ? 65'535 : 255;
    if (needsProfile(image.profile, image.colourBands)) {
        colours = throughProfile(white == most ? colours : (colours * most / white).cast(colours.format()),
                                 image.profile);
    } else if (image.colourBands == 4) {
        // Without a profile, inks are the colours' opposites, as Pillow takes them.
        const VImage light = 1 - (colours / white);
        colours = asBytes(light.extract_band(0, VImage::option()->set("n", 3)) * light[3], 255);
    } else {
        colours = asBytes(colours, 255.0 / white);
    }
    return {.samples = image.alphaBand
                           ? colours.bandjoin(asBytes(image.samples[*image.alphaBand], 255.0 / white))
                           : colours,
            .colourBands = colours.bands(),
            .alphaBand = image.alphaBand ? std::optional(colours.bands()) : std::nullopt};
}

/// libvips's own JPEG library, called directly, takes a third less time on an image of a usual dataset's
/// size. It gives nothing for a file with any fault, which libvips then judges.
std::optional<RgbImage> straightFromJpeg(QByteArrayView jpeg, Size size)
{
    const std::unique_ptr<void, decltype(&tj3Destroy)> decoder(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(jpeg.data());
    RgbImage image = RgbImage::black(size);
    const bool sound =
        tj3DecompressHeader(decoder.get(), bytes, jpeg.size()) == 0 &&
        tj3Get(decoder.get(), TJPARAM_JPEGWIDTH) == size.width &&
        tj3Get(decoder.get(), TJPARAM_JPEGHEIGHT) == size.height &&
        tj3Decompress8(decoder.get(), bytes, jpeg.size(), image.pixels.data(), 0, TJPF_RGB) == 0;
    return sound ? std::optional(std::move(image)) : std::nullopt;
}

RgbImage pixelsOf(const StoredImage& bytes)
{
    const Size size{.width = bytes.samples.width(), .height = bytes.samples.height()};
    if (std::optional<RgbImage> image =
            bytes.jpeg.isEmpty() ? std::nullopt : straightFromJpeg(bytes.jpeg, size)) {
        return std::move(*image);
    }
    const std::size_t bands = bytes.samples.bands();
    const std::size_t step = bytes.colourBands == 1 ? 0 : 1;
    RgbImage image{.size = size};
    image.pixels.reserve(image.offset(0, size.height)); // untouched, in case the header lies
    forEachRow(bytes.samples, [&](std::span<const std::uint8_t> row) {
        if (bands == RgbImage::channels && step == 1) {
            image.pixels.insert(image.pixels.end(), row.begin(), row.end());
            return;
        }
        std::uint8_t* target = &*image.pixels.insert(image.pixels.end(), image.offset(0, 1), 0);
        const int alphaBand = bytes.alphaBand.value_or(0);
        for (const std::uint8_t* pixel = row.data(); pixel != row.data() + row.size(); pixel += bands) {
            const unsigned alpha = alphaBand == 0 ? 255 : pixel[alphaBand];
            for (const unsigned colour : {pixel[0], pixel[step], pixel[2 * step]}) {
                *target++ = alpha == 255 ? colour : ((colour * alpha) + (255 * (255 - alpha)) + 127) / 255;
            }
        }
    });
    return image;
}

} // namespace

bool isSrgbAlready(const StoredImage& image, int white)
{
    return image.colourBands < 4 && white == 255 && image.samples.format() == VIPS_FORMAT_UCHAR &&
           !needsProfile(image.profile, image.colourBands);
}

RgbImage inSrgb(const StoredImage& image, int white)
{
    return pixelsOf(isSrgbAlready(image, white) ? image : converted(image, white));
}

} // namespace apn

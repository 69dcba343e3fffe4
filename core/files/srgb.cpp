#include "core/files/srgb.h"

#include <QCache>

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

} // namespace

VImage inSrgb(const StoredImage& image, int white)
{
    VImage colours = image.negative ? (white - image.colours).cast(VIPS_FORMAT_USHORT) : image.colours;
    const int most = colours.format() == VIPS_FORMAT_USHORT ? 65'535 : 255;
    if (needsProfile(image.profile, colours.bands())) {
        colours = white == most ? colours : (colours * most / white).cast(colours.format());
        colours = throughProfile(colours, image.profile);
    } else if (colours.bands() == 4) {
        // Without a profile, inks are the colours' opposites, as Pillow takes them.
        const VImage light = 1 - (colours / white);
        colours = asBytes(light.extract_band(0, VImage::option()->set("n", 3)) * light[3], 255);
    } else if (white != 255 || most != 255) {
        colours = asBytes(colours, 255.0 / white);
    }
    if (colours.bands() == 1) {
        colours = VImage::bandjoin({colours, colours, colours});
    }
    if (!image.alpha) {
        return colours;
    }
    return colours.bandjoin(most == 255 ? *image.alpha : asBytes(*image.alpha, 255.0 / white))
        .flatten(VImage::option()->set("background", std::vector{255.0})->set("max_alpha", 255.0));
}

} // namespace apn

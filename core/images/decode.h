#pragma once

#include "core/base/crop.h"
#include "core/base/image.h"
#include "core/images/byte_budget.h"
#include "core/images/sample_depth.h"

#include <optional>

namespace apn {

inline constexpr std::int64_t maxImagePixels = 200'000'000;

/// Reads an image by its content, whatever its name: upright, in 8-bit sRGB, transparency on white. Any
/// thread. Throws Error with the file and the cause; an image past maxImagePixels is refused from its header.
RgbImage readImage(const QString& path);

/// The two halves of readImage(). While it lives, the file's bytes and its decoded pixels count against a
/// budget, for which other threads wait. So keep it as long as the pixels, and only one to a thread.
class ImageFile
{
public:
    explicit ImageFile(const QString& path);

    const QByteArray& bytes() const { return m_bytes; }
    RgbImage decode();

private:
    QString m_path;
    ByteBudget::Share m_fileShare;
    ByteBudget::Share m_pixelShare;
    QByteArray m_bytes;
};

/// For an image that is in memory, such as a prototype's patch. `path` is for messages.
RgbImage decodeImage(const QByteArray& bytes, const QString& path);

/// Nothing unless the file is untagged, as sample_depth.h calls it, and can be read.
std::optional<SampleRange> untaggedRangeOf(const QString& path);

/// Whether it is an 8-bit JPEG or PNG in sRGB or grey, for which all decoders give the same pixels. It reads
/// only the header.
bool isPlainImage(const QString& path);

/// Reads a file again for another crop of it. Nothing if it is no longer an image of the crop's photograph's
/// size.
std::optional<RgbImage> readCrop(const QString& path, const Preprocessing& preprocessing,
                                 const CropGeometry& crop);

/// A copy whose longer side is `longerSide`, for display. The network's input comes from cropImage().
RgbImage reducedImage(const RgbImage& image, int longerSide);

} // namespace apn

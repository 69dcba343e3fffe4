#pragma once

#include "core/base/error.h"
#include "core/images/vips_library.h"

#include <QByteArray>

#include <optional>

namespace apn {

/// An image as its file stores it. The pixels are decoded as they are asked for: once, from the top, and
/// while the file's bytes live.
struct StoredImage
{
    vips::VImage samples; ///< of 8 or 16 bits
    int colourBands = 3;  ///< which come first: one of grey, three of RGB or four of CMYK
    std::optional<int> alphaBand;
    std::optional<int> white; ///< the sample that is full light; absent if 16 bits may hold fewer
    bool negative = false;    ///< then that sample is black, and 0 is white
    QByteArray profile;       ///< ICC; empty if it has none
    int orientation = 1;      ///< as in EXIF
    QByteArrayView jpeg;      ///< the file, if it is one

    vips::VImage colours() const
    {
        return colourBands == samples.bands()
                   ? samples
                   : samples.extract_band(0, vips::VImage::option()->set("n", colourBands));
    }
};

/// Reads the header. `reserve` is told, before any pixel is decoded, about how many bytes that will take.
/// Throws Error without a file, or vips::VError.
StoredImage openStoredImage(const QByteArray& bytes, const std::function<void(std::int64_t)>& reserve);

/// What to tell the user of a vips::VError, whose own text mixes the failures of all threads.
Error undecodable(const QByteArray& bytes);

} // namespace apn

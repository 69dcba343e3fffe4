#pragma once

#include "core/base/image.h"

#include <QByteArrayView>

#include <optional>

namespace apn {

/// What libvips does not pass on of a TIFF's first picture.
struct TiffTags
{
    Size size;
    int bitsPerSample = 0;
    int largestSample = 0; ///< 0 if the file does not say
    bool isRgb = false;    ///< as opposed to bands of no stated colour
    bool zeroIsWhite = false;
    bool isTidyAndTiled = false; ///< its header gives no warning, as a private tag would
    std::optional<int> alpha; ///< its band. Any other extra band, such as near infrared, is not transparency
};

/// Nothing if libtiff cannot read the file.
std::optional<TiffTags> readTiffTags(QByteArrayView file);

} // namespace apn

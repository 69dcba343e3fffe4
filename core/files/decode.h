#pragma once

#include "core/base/image.h"

#include <QString>

namespace apn {

inline constexpr std::int64_t maxImagePixels = 200'000'000;

/// Reads an image by its content, whatever its name: upright, eight bits, transparency on white. Any thread.
/// Throws Error with the file and the cause; an image past maxImagePixels is refused from its header.
RgbImage readImage(const QString& path);

/// The two halves of readImage(), for a caller that needs the bytes too.
QByteArray readImageBytes(const QString& path);
RgbImage decodeImage(const QByteArray& bytes, const QString& path);

/// A copy whose longer side is `longerSide`, for display. The network's input comes from cropImage().
RgbImage reducedImage(const RgbImage& image, int longerSide);

} // namespace apn

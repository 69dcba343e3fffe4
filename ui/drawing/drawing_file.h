#pragma once

#include "ui/drawing/page.h"

#include <QImage>

// A drawing as the bytes of a file. All throw Error.

namespace apn {

/// Opaque, and with its resolution recorded.
QImage rasterise(const Drawing& drawing, double dpi);

/// `format` is "png" or "tiff".
QByteArray asRaster(const Drawing& drawing, const char* format, int dpi);

/// Both have the drawing's exact size, real text in an embedded font, and lossless images.
QByteArray asPdf(const Drawing& drawing);
QByteArray asSvg(const Drawing& drawing);

} // namespace apn

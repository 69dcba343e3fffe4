#pragma once

#include <QByteArrayView>

// What OpenCV does not tell of a TIFF file, or of an EXIF block, which has the same form.

namespace apn {

/// The orientation (1 to 8) in an EXIF block; 1, upright, where it gives none. OpenCV applies the orientation
/// only when it also drops transparency.
int exifOrientation(QByteArrayView block);

/// Whether a TIFF's colours are stored multiplied by their alpha.
bool isPremultipliedTiff(QByteArrayView file);

} // namespace apn

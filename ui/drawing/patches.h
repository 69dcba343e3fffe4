#pragma once

#include "core/model/model.h"

#include <QImage>

// The small pictures that show what a prototype looks like.

namespace apn {

inline constexpr int patchRowHeight = 64;

/// One that cannot be decoded is a grey square.
RgbImage patchPixels(const std::string& jpeg);

/// The first three side by side, at this height. Null if it has none.
QImage patchStrip(const PrototypeNote& note, int height);

/// The square of a photograph around a place, which is in its fractions, with a cross there.
QImage patchAround(const QImage& photo, Point place, int side);

} // namespace apn

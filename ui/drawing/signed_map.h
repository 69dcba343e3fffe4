#pragma once

#include "core/base/heatmap.h"

#include <QImage>

namespace apn {

/// A square picture, dimmed and in grey, under a map of both signs. Each sign has its colour, which is
/// strongest at the map's largest value of either.
QImage withSignedMap(const QImage& picture, const Heatmap& map);

} // namespace apn

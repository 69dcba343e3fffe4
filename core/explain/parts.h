#pragma once

#include "core/base/crop.h"

#include <optional>
#include <span>
#include <string>

namespace apn {

/// Where a visible part is in a photograph.
struct PartPoint
{
    std::size_t part = 0; ///< an index into its dataset's names of parts
    Point at;             ///< in the upright photograph's pixels
};

/// Per attribute, the parts that it describes.
using AttributeParts = std::vector<std::vector<std::size_t>>;

/// An attribute describes a part if its group has the part's words: "has_wing_color::blue" and "wing".
AttributeParts partsOfAttributes(std::span<const std::string> attributes, std::span<const std::string> parts);

/// In fractions of the crop, from a point in them to the nearest point of one of the `parts`. Nothing if none
/// is visible.
std::optional<double> distanceToPart(Point point, std::span<const std::size_t> parts,
                                     std::span<const PartPoint> points, const CropGeometry& crop);

/// A peak at this distance, or less, is on its part.
inline constexpr double onPartDistance = 1.0 / 7;

} // namespace apn

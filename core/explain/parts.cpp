#include "core/explain/parts.h"

#include "core/base/names.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

/// In lower case, with a space on both sides of each word.
std::string spaced(std::string_view name)
{
    std::string words = " ";
    for (const char letter : name) {
        if (std::string_view(" _-").find(letter) == std::string_view::npos) {
            words += lowerAscii(letter);
        } else if (words.back() != ' ') {
            words += ' ';
        }
    }
    return words.back() == ' ' ? words : words + ' ';
}

} // namespace

AttributeParts partsOfAttributes(std::span<const std::string> attributes, std::span<const std::string> parts)
{
    AttributeParts described;
    for (const std::string& attribute : attributes) {
        const std::string group = spaced(attribute.substr(0, attribute.find("::")));
        std::vector<std::size_t>& own = described.emplace_back();
        for (std::size_t part = 0; part < parts.size(); ++part) {
            if (const std::string words = spaced(parts[part]);
                words.size() > 1 && group.find(words) != std::string::npos) {
                own.push_back(part);
            }
        }
    }
    return described;
}

std::optional<double> distanceToPart(Point point, std::span<const std::size_t> parts,
                                     std::span<const PartPoint> points, const CropGeometry& crop)
{
    std::optional<double> nearest;
    for (const auto& [part, at] : points) {
        if (std::ranges::count(parts, part) > 0) {
            const Point there = crop.toCrop(at);
            const double distance = std::hypot(there.x - point.x, there.y - point.y);
            nearest = std::min(distance, nearest.value_or(distance));
        }
    }
    return nearest;
}

} // namespace apn

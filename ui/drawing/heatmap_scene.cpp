#include "ui/drawing/heatmap_scene.h"

#include "ui/drawing/photo.h"

#include <algorithm>

namespace apn {
namespace {

QPointF toQt(Point point)
{
    return {point.x, point.y};
}

QPainterPath outlineOf(const Heatmap& map, Interpolation interpolation)
{
    QPainterPath path;
    for (const std::vector<Point>& corners : peakOutlines(map, interpolation)) {
        QPolygonF polygon;
        std::ranges::transform(corners, std::back_inserter(polygon), toQt);
        path.addPolygon(polygon);
        path.closeSubpath();
    }
    return path;
}

} // namespace

HeatmapLayer makeHeatmapLayer(const Explanation& explanation, std::size_t attribute,
                              const OverlayStyle& style, ValueRange sharedRange)
{
    const Heatmap& map = explanation.attributes[attribute].map;
    const auto& ranking = explanation.attributeRanking;
    HeatmapLayer layer =
        makeHeatmapLayer(map, style, style.scale == HeatmapScale::Shared ? sharedRange : map.range());
    layer.attribute = attribute;
    layer.rank = static_cast<std::size_t>(std::ranges::find(ranking, attribute) - ranking.begin());
    return layer;
}

HeatmapLayer makeHeatmapLayer(const Heatmap& map, const OverlayStyle& style, ValueRange range)
{
    return {.map = map,
            .confidence = map.range().high,
            .range = range,
            .colours = toQImage(colourHeatmap(map, range, style.colours, style.interpolation)),
            .outline = outlineOf(map, style.interpolation),
            .peak = toQt(map.centreOf(map.peak()))};
}

QRectF cropRect(const CropGeometry& crop)
{
    return {toQt(crop.toPhoto({.x = 0, .y = 0})), toQt(crop.toPhoto({.x = 1, .y = 1}))};
}

HeatmapScene makeHeatmapScene(const Explanation& explanation, std::optional<std::size_t> selectedAttribute,
                              const OverlayStyle& style)
{
    const std::span<const std::size_t> top = explanation.topAttributes();
    HeatmapScene scene{.style = style,
                       .crop = cropRect(explanation.crop),
                       .sharedRange =
                           explanation.attributes[selectedAttribute.value_or(top.front())].map.range()};
    for (const std::size_t attribute : top) {
        scene.sharedRange = scene.sharedRange.united(explanation.attributes[attribute].map.range());
    }
    for (const std::size_t attribute : top) {
        scene.top.push_back(makeHeatmapLayer(explanation, attribute, style, scene.sharedRange));
    }
    if (selectedAttribute) {
        scene.selected = makeHeatmapLayer(explanation, *selectedAttribute, style, scene.sharedRange);
    }
    return scene;
}

} // namespace apn

#pragma once

#include "core/sets/ranked_images.h"
#include "ui/drawing/page.h"

#include <QImage>
#include <QPalette>

// The map of the embeddings, for the screen and for paper.

namespace apn {

enum class MapColour : std::uint8_t { Class, Confidence, Outcome, Set };

struct MapDot
{
    float x = 0; ///< from 0 to 1
    float y = 0;
    QRgb colour = 0;
    const RankedRow* entry = nullptr;
};

struct MapScene
{
    std::shared_ptr<const RankedImages> ranking;
    std::vector<MapDot> dots; ///< in the order of drawing
    std::size_t faded = 0;    ///< so many of the first are not wanted
    QRectF bounds{0, 0, 1, 1};
    std::vector<std::pair<QString, QColor>> legend;
    std::vector<std::pair<QString, QPointF>>
        names; ///< of the classes, in place of a long legend. The largest first

    std::span<const MapDot> wanted() const { return std::span(dots).subspan(faded); }
};

/// `rows` has the ranking's row for each place, or null.
MapScene mapScene(const std::shared_ptr<const RankedImages>& ranking, std::span<const RankedRow* const> rows,
                  std::span<const Point> places, const std::function<bool(const RankedRow&)>& wanted,
                  MapColour colour, const QPalette& palette);

/// Fits the scene into the area.
QTransform fittedMap(const MapScene& scene, const QRectF& area);
/// The diameter at which so many dots fill a square of this side well.
double dotSize(std::size_t count, double side, double largest);

/// Straight into the pixels of an RGB32 image, which is many times faster than a painter.
void plotDots(QImage& image, std::span<const MapDot> dots, const QTransform& toPixels, double size);
/// Those that have room, in the painter's font.
void paintMapNames(QPainter& painter, const MapScene& scene, const QTransform& toArea, const QRectF& area,
                   const QPalette& palette);
/// In rows, from the top of the area. Gives their height, and without a painter only that.
double paintMapLegend(QPainter* painter, const QFont& font, const MapScene& scene, const QRectF& area);

/// Of the wanted dots. Throws Error if it does not fit.
Drawing drawMap(const std::shared_ptr<const MapScene>& scene, Page page, int dpi);

} // namespace apn

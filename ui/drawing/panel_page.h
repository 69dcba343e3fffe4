#pragma once

#include "ui/drawing/heatmap_scene.h"
#include "ui/drawing/page.h"
#include "ui/drawing/photo.h"

namespace apn {

/// A square part of a photograph, perhaps under a heatmap, with a caption.
struct Panel
{
    Photo photo;
    QRectF part; ///< in the photograph's pixels
    std::optional<HeatmapLayer> heatmap;
    std::vector<HeatmapLayer> outlined;
    std::optional<Heatmap> signedMap; ///< as withSignedMap() draws it
    QStringList caption;              ///< paragraphs; the first gets the panel's letter
};

struct PanelFigure
{
    /// Each group starts a row, and goes on in further rows where its panels would be too small.
    std::vector<std::vector<Panel>> groups;
    int columns = 0;         ///< 0 leaves it to the width and the captions
    double smallestSide = 5; ///< in ems, where `columns` is 0
    OverlayStyle overlay;
    std::optional<ValueRange> scale; ///< with it there is a colour bar
    QString scaleLabel;
};

/// Each picture is one opaque image at `dpi`. Throws Error if the captions or the pictures do not fit.
Drawing drawPanels(const PanelFigure& figure, Page page, int dpi);

} // namespace apn

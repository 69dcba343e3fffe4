#pragma once

#include "core/base/heatmap.h"
#include "ui/drawing/page.h"

#include <memory>

namespace apn {

class ThemedPlot;

enum class LegendPlace : std::uint8_t {
    Auto, ///< a corner in which it covers nothing, or else below
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    Above,
    Below,
    None,
};

enum class DiagramStyle : std::uint8_t {
    Bars, ///< with the gaps, intervals and a histogram of the counts
    Dots, ///< as in the paper
};

/// What the user changes of a plot. What is absent stays as the plot has it.
struct PlotStyle
{
    std::optional<QString> xLabel;
    std::optional<QString> yLabel; ///< or a colour bar's
    std::optional<ValueRange> xRange;
    std::optional<ValueRange> yRange; ///< or a colour bar's
    QStringList seriesNames;          ///< in the legend's order; an empty one stays
    LegendPlace legend = LegendPlace::Auto;
    bool plainLegend = false; ///< names without counts and metrics
    DiagramStyle diagram = DiagramStyle::Bars;

    bool operator==(const PlotStyle&) const = default;
};

/// Lays out a plot that was put on paper in the page's font, so that no text is clipped or covers other text.
/// Throws Error where that cannot be. The drawing no longer needs the plot.
Drawing drawPlot(ThemedPlot& plot, Page page, const PlotStyle& style);

} // namespace apn

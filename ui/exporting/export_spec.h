#pragma once

#include "core/findings/look_alikes.h"
#include "core/predictions/column_mapping.h"
#include "core/reporting/set_assembly.h"
#include "core/runs/class_options.h"
#include "core/sets/curves.h"
#include "core/sets/listing.h"
#include "core/stats/reliability.h"
#include "ui/drawing/overlay_style.h"
#include "ui/plots/map_painting.h"
#include "ui/plots/plot_page.h"

namespace apn {

enum class ExportKind : std::uint8_t {
    // Figures
    Explanation,
    Gallery,
    Map,
    Confusion,
    Reliability,
    Cdf,
    Histogram,
    Roc,
    PrecisionRecall,
    RiskCoverage,
    // Tables
    Attributes,
    Contributions,
    Metrics,
    Accuracy,
    Calibration,
    Ood,
    Classes,
    Scores,
    Recalibration,
    Prototypes,
    Similar,
    Duplicates,
    Suspects,
    WeakSpots,
    Confusions,
    Comparison,
    Disagreements,
};

inline bool isTable(ExportKind kind)
{
    return kind >= ExportKind::Attributes;
}

inline bool isPlot(ExportKind kind)
{
    return kind >= ExportKind::Reliability && !isTable(kind);
}

/// It shows what core/findings has found.
inline bool isFinding(ExportKind kind)
{
    return kind == ExportKind::Map || kind == ExportKind::Confusion ||
           (kind >= ExportKind::Similar && kind <= ExportKind::Confusions);
}

/// It measures nothing that training images could flatter, and is most useful with them.
inline bool takesAllSplits(ExportKind kind)
{
    return kind >= ExportKind::Similar && kind <= ExportKind::Suspects;
}

/// For the three kinds that are curves.
inline CurveKind curveKind(ExportKind kind)
{
    if (kind == ExportKind::Roc) {
        return CurveKind::Roc;
    }
    return kind == ExportKind::PrecisionRecall ? CurveKind::PrecisionRecall : CurveKind::RiskCoverage;
}

inline bool comparesModels(ExportKind kind)
{
    return kind >= ExportKind::Comparison;
}

/// Its inputs are photographs. Those of the other kinds are scores.
inline bool explainsImages(ExportKind kind)
{
    return kind == ExportKind::Explanation || kind == ExportKind::Attributes ||
           kind == ExportKind::Contributions;
}

enum class SeriesChoice : std::uint8_t {
    Inputs, ///< a series for each input
    Pooled,
    Seen, ///< pooled, and in a reliability diagram with seen and unseen classes apart
};

/// All that decides a figure or a table. The dialog edits one, the command line fills one in, and a workspace
/// keeps them; exportOptions() documents each field.
struct ExportSpec
{
    ExportKind kind = ExportKind::Explanation;
    QStringList inputs; ///< an empty path stands for a pasted image
    QStringList ood;
    QString model; ///< empty for the built-in one
    QString against;
    bool stored = false;
    bool rescore = false;
    QString tagsFrom;
    QString editsFrom;
    QString imageFolder;
    MappingOptions mappings;
    CropWish crop;
    ClassOptions classes;

    Filter filter;
    int tauFittedOn = 0;             ///< what a command is told in place of `tauFit`
    Score score = Score::Confidence; ///< what τ and the filter's confidence are of
    std::optional<double> tau;
    std::optional<double> falseRejection; ///< fits τ on the inputs, in its place
    std::optional<TauFit> tauFit;         ///< what a workspace fitted `tau` on. It is no option

    Binning binning;
    bool acceptedOnly = false;
    bool recalibrated = false;
    bool allScores = false;
    SeriesChoice series = SeriesChoice::Inputs;

    int top = 0; ///< 0 for the kind's own number of heatmaps, rows or classes
    QStringList attributes;
    QString rival;
    bool patches = false;
    bool classMap = false;
    bool outlines = false;
    bool contributionMaps = false;

    QStringList images;
    Sorting sorting;
    int count = 12;

    QString like;
    std::optional<PhotoRegion> region;
    MapColour mapColour = MapColour::Class;

    // What follows changes the look alone.
    bool noFootnote = false;
    int columns = 0;
    OverlayStyle overlay;
    PageStyle page;
    PlotStyle plot;

    bool operator==(const ExportSpec&) const = default;
};

/// Of an explanation or a gallery.
inline constexpr int mostExportedPanels = 400;

} // namespace apn

#pragma once

#include "core/reporting/caveats.h"
#include "core/reporting/scored_input.h"
#include "core/reporting/table.h"
#include "core/sets/confusion.h"
#include "ui/exporting/export_sources.h"
#include "ui/exporting/export_spec.h"

namespace apn {

struct ExplainedRow
{
    std::shared_ptr<const ExplainedPhoto> image;
    std::vector<std::size_t> attributes; ///< those to show, in order
};

struct GalleryImage
{
    const RankedRow* entry = nullptr; ///< in the first input's ranking
    QString path;
    Photo photo;
};

/// What a figure or a table shows, whatever its look. Only its kind's part is filled.
struct ExportContent
{
    std::shared_ptr<const Model> model;
    std::optional<double> tau; ///< absent too where the inputs' differ
    std::vector<ExplainedRow> rows;
    std::vector<ScoredInput> inputs;
    std::vector<GalleryImage> gallery;
    std::shared_ptr<const MapScene> map;
    std::shared_ptr<const Confusion> confusion;
    std::function<Table()> figureData; ///< of those two. For one thread at a time
    Table table;                       ///< of a kind that is a table
    std::vector<Caveat> caveats;
    std::optional<Drawing> plot; ///< from layOutPlot(), so it has a look after all
};

/// Reads, scores and measures. It blocks, on any thread. Throws Error, also if there is nothing to show, or
/// Cancelled.
ExportContent gatherContent(const ExportSpec& spec, ExportSources& sources, const Job& job);

/// What goes below a figure of scores.
QString footnoteOf(const ExportSpec& spec, const ExportContent& content);

/// Whether the two differ in look alone.
bool haveSameContent(ExportSpec first, const ExportSpec& second);

} // namespace apn

#pragma once

#include "core/findings/finding_tables.h"
#include "ui/exporting/export_content.h"

// The exports of a kind that isFinding(). These block, and throw Error or Cancelled.

namespace apn {

/// What an image is like, by the network that scored the input.
Query queryFor(const RgbImage& photo, const std::optional<PhotoRegion>& region, const ScoredInput& input,
               ExportSources& sources, const Job& job);

/// All that the kind's search finds among the images that the input counts. The input must outlive it.
/// A `figure` gets the map or the confusion matrix to draw.
LazyTable findIn(const ScoredInput& input, const ExportSpec& spec, ExportSources& sources, const Job& job,
                 ExportContent* figure = nullptr);

/// Adds the table, and a figure's scene, to content that has its input.
void addFindings(const ExportSpec& spec, ExportSources& sources, ExportContent& content, const Job& job);

/// How many rows a table of this kind has at most, if the user does not say.
inline std::size_t usualRows(ExportKind kind)
{
    return kind == ExportKind::Similar ? 10 : 50;
}

/// The caveats that matter to it.
std::vector<Caveat> caveatsOnFinding(ExportKind kind, const ScoredInput& input);

} // namespace apn

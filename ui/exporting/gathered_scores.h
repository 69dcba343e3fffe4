#pragma once

#include "core/reporting/scored_input.h"
#include "core/sets/listing.h"
#include "ui/exporting/export_sources.h"
#include "ui/exporting/export_spec.h"

namespace apn {

struct GatheredScores
{
    std::vector<ScoredInput> inputs;
    Listing listing; ///< for a gallery
};

/// The spec's inputs under its filter, each with the OOD sets of its own classifier. Throws Error or
/// Cancelled.
GatheredScores gatherScores(const ExportSpec& given, ExportSources& from, const Job& job);

} // namespace apn

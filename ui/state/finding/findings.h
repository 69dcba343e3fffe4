#pragma once

#include "ui/exporting/export_sources.h"
#include "ui/plots/map_painting.h"
#include "ui/state/finding/leads.h"

// The answer to each question of the Find panel. All of it blocks, and may throw Error or Cancelled.

namespace apn {

struct Finding
{
    QString summary;
    std::optional<Lead> lead;
    QStringList rows; ///< to choose from
    std::function<Lead(std::size_t row, const Job&)> leadOfRow;
    std::shared_ptr<const Confusion> confusion; ///< whose cells are the rows, and go on past them
    std::shared_ptr<const MapScene> map;
};

/// The image that others are to be like.
struct Likeness
{
    QString path; ///< empty for pasted pixels
    QString title;
    Photo photo;
    std::optional<PhotoRegion> region;
    std::optional<ImageKey> key; ///< if it is known to be in an open set
};

/// How many look-alikes the window lists.
inline constexpr std::size_t listedLookAlikes = 60;

Finding findingLike(const Likeness& example, const SharedInput& input, const Wanted& wanted,
                    ExportSources& sources, const Job& job);
Finding findingOfCopies(const SharedInput& input, const Job& job);
Finding findingOfSuspects(const SharedInput& input, FindingCache& cache, const Job& job);
Finding findingOfFailures(const SharedInput& input, const Job& job);
Finding findingOfConfusion(const SharedInput& input);
Finding findingOfMap(const SharedInput& input, const Wanted& wanted, MapColour colour,
                     const QPalette& palette, FindingCache& cache, const Job& job);

} // namespace apn

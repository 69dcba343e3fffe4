#pragma once

#include "core/findings/finding_tables.h"
#include "core/sets/listing.h"

#include <QImage>

// What the searches found, made ready for the window. All of it blocks, and may throw Error or Cancelled.

namespace apn {

struct Exhibit
{
    QImage picture; ///< null if its file cannot be read
    QString caption;
};

/// The pictures that back up what is said of one image.
struct Evidence
{
    QString heading;
    std::vector<Exhibit> exhibits;        ///< to be shown in pairs
    std::optional<std::size_t> prototype; ///< whose heatmap shows it best
};

/// Images to go through in the browser.
struct Lead
{
    std::shared_ptr<const Shortlist> shortlist;
    std::function<Evidence(std::size_t place)> evidence; ///< it may be empty
    std::optional<ImageKey> passedOver; ///< not to be shown first, since the user has just seen it
    bool selectsAll = false;
};

using SharedInput = std::shared_ptr<const ScoredInput>;

Lead leadOf(const SharedInput& input, const QString& title, std::vector<LookAlike> found, Query query,
            const QImage& photo);
Lead leadOf(const SharedInput& input, Copies copies);
Lead leadOf(const SharedInput& input, Suspects suspects);
Lead leadOf(const SharedInput& input, const Failures& failures, std::size_t spot, const Job& job);
Lead leadOf(const SharedInput& input, const Confusion& confusion, const ConfusionCell& cell);

/// Such as "Tern taken for Gull: 7 of 30".
QString cellInWords(const Confusion& confusion, const ConfusionCell& cell);

} // namespace apn

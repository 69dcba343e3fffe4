#pragma once

#include "core/runs/run_file.h"
#include "core/scoring/scoring_loop.h"

namespace apn {

/// An image on its way from its file to a run's row. Any one thread at a time may have it.
struct PendingImage
{
    QString path;
    ScoredImage image; ///< with the id of the row that it replaces, or 0
    std::vector<PartPoint> points;
    std::string partsHash;
    std::unique_ptr<RunRecord> row; ///< from read() until it is stored

    /// Starts the row, which has the cause if the image is unreadable.
    std::optional<Crop> read(const Preprocessing& preprocessing);
    void record(const Explanation& explanation, const ClassTable& classes, const AttributeParts& parts) const;
};

/// Without the hashes.
FileStamp quickStamp(const QString& path);

} // namespace apn

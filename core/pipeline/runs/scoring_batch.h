#pragma once

#include "core/pipeline/runs/run_file.h"

#include <stop_token>

// One batch on its way from files to a run's rows. These functions may run on any thread.

namespace apn {

struct PendingImage
{
    QString path;
    ScoredImage image;
    std::vector<PartPoint> points;
    std::string partsHash;
};

/// Without the hashes.
FileStamp quickStamp(const QString& path);

struct DecodedBatch
{
    std::vector<PendingImage> images;
    std::vector<RunRow> rows;             ///< for each, stamped, and with its error if it is unreadable
    std::vector<CropGeometry> geometries; ///< for each
    std::vector<RgbImage> crops;          ///< of the readable ones
};

/// Throws Cancelled.
DecodedBatch decodeBatch(std::vector<PendingImage> images, const Preprocessing& preprocessing,
                         std::size_t threads, const std::stop_token& stop);

/// With an output for each crop. Throws Error if one is not finite.
std::vector<RunRow> scoredRows(DecodedBatch batch, std::vector<HeadOutput> outputs, const Model& model,
                               const AttributeParts& parts, std::size_t threads);

} // namespace apn

#include "core/pipeline/runs/scoring_batch.h"

#include "core/domain/job.h"
#include "core/pipeline/images/decode.h"
#include "core/pipeline/images/on_threads.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QFileInfo>
#include <QTimeZone>

namespace apn {

FileStamp quickStamp(const QString& path)
{
    const QFileInfo file(path);
    return {.bytes = file.size(), .modified = file.lastModified(QTimeZone::UTC).toMSecsSinceEpoch()};
}

DecodedBatch decodeBatch(std::vector<PendingImage> images, const Preprocessing& preprocessing,
                         std::size_t threads, const std::stop_token& stop)
{
    const std::size_t count = images.size();
    DecodedBatch batch{.images = std::move(images),
                       .rows = std::vector<RunRow>(count),
                       .geometries = std::vector<CropGeometry>(count),
                       .crops = std::vector<RgbImage>(count)};
    onThreads(count, threads, [&](std::size_t index) {
        Job{.stop = stop}.throwIfStopped();
        const PendingImage& pending = batch.images[index];
        // The stamp is taken first, so a file that changes meanwhile is scored again next time.
        RunRow& row = batch.rows[index] = {.image = pending.image, .stamp = quickStamp(pending.path)};
        row.stamp.parts = pending.partsHash;
        try {
            const QByteArray bytes = readImageBytes(pending.path);
            row.stamp.sha256 =
                QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().toStdString();
            const RgbImage photo = decodeImage(bytes, pending.path);
            batch.crops[index] = cropImage(photo, preprocessing);
            batch.geometries[index] = cropGeometry(photo.size, preprocessing);
        } catch (const Error& error) {
            row.image.error = error.cause();
        }
    });
    std::erase_if(batch.crops, [](const RgbImage& crop) { return crop.pixels.empty(); });
    return batch;
}

std::vector<RunRow> scoredRows(DecodedBatch batch, std::vector<HeadOutput> outputs, const Model& model,
                               const AttributeParts& parts, std::size_t threads)
{
    std::vector<std::size_t> readable;
    for (std::size_t index = 0; index < batch.rows.size(); ++index) {
        if (batch.rows[index].image.error.empty()) {
            readable.push_back(index);
        }
    }
    onThreads(readable.size(), threads, [&](std::size_t output) {
        const std::size_t index = readable[output];
        const Explanation explanation = explain(std::move(outputs[output]), model, batch.geometries[index]);
        RunRow& row = batch.rows[index];
        recordScores(row.image, explanation, model.classes);
        row.peaks = peaksOf(explanation, parts, batch.images[index].points);
        row.probabilities.assign(explanation.classProbabilities.begin(),
                                 explanation.classProbabilities.end());
    });
    return std::move(batch.rows);
}

} // namespace apn

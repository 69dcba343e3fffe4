#include "core/runs/pending_image.h"

#include "core/images/decode.h"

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

std::optional<Crop> PendingImage::read(const Preprocessing& preprocessing)
{
    // The stamp is taken first, so a file that changes meanwhile is scored again next time.
    row = std::make_unique<RunRecord>(RunRecord{.image = image, .stamp = quickStamp(path)});
    row->stamp.parts = partsHash;
    try {
        ImageFile file(path);
        row->stamp.sha256 =
            QCryptographicHash::hash(file.bytes(), QCryptographicHash::Sha256).toHex().toStdString();
        const RgbImage photo = file.decode();
        const Sketch sketch = sketchOf(photo);
        row->sketch.assign(sketch.begin(), sketch.end());
        return Crop{.pixels = cropImage(photo, preprocessing),
                    .geometry = cropGeometry(photo.size, preprocessing)};
    } catch (const Error& error) {
        row->image.error = error.cause();
        return std::nullopt;
    }
}

void PendingImage::record(const Explanation& explanation, const ClassTable& classes,
                          const AttributeParts& parts) const
{
    recordScores(row->image, explanation, classes);
    row->embedding = PackedVector::of(explanation.output.likeness());
    row->peaks = peaksOf(explanation, parts, points);
    row->probabilities.assign(explanation.classProbabilities.begin(), explanation.classProbabilities.end());
}

} // namespace apn

#include "core/runs/run_exposure.h"

#include "core/files/fingerprints.h"
#include "core/model_files/model_hash.h"

#include <algorithm>

namespace apn {

ImagePrint printOf(const RunRecord& row, bool published)
{
    return {.content = contentPrint(row.stamp.sha256),
            .name = namePrint(QString::fromStdString(row.image.name), published)};
}

void markSeenImages(ScoreSource& source, const Model& model)
{
    if (source.runPath.isEmpty() || source.set.vocabulary.attributes != model.attributeNames) {
        return;
    }
    if (!source.gamma && source.modelHash == modelHash(model)) {
        source.gamma = model.classes.gamma;
    }
    if (model.record == ImageRecord()) {
        return;
    }
    const RunFile run(source.runPath, RunFile::Mode::Read);
    const RunInfo info = run.info().value_or(RunInfo());
    if (info.recordHash == recordHash(model.record) || info.modelHash != modelHash(model)) {
        return;
    }
    std::vector<ScoredImage> images;
    for (RunRecord& row : run.rows()) {
        row.image.exposure =
            std::max(row.image.exposure, model.record.exposureOf(printOf(row, info.published)));
        images.push_back(std::move(row.image));
    }
    source.set.chunks.clear();
    source.set.append(std::move(images));
    source.set.knowsTraining = source.set.knowsTraining || model.record.knowsTraining;
}

void recordCalibration(Model& model, const RunImages& images)
{
    std::vector<ImagePrint> prints;
    for (const auto& [path, ids] : images) {
        const RunFile run(path, RunFile::Mode::Read);
        const bool published = run.info().value_or(RunInfo()).published;
        for (const RunRecord& row : run.rows()) {
            if (ids.contains(row.image.id)) {
                // In any other dataset a name may come to stand for another image.
                prints.push_back({.content = contentPrint(row.stamp.sha256),
                                  .name = published ? printOf(row, true).name : 0});
            }
        }
    }
    model.record.calibrated.add(prints);
}

} // namespace apn

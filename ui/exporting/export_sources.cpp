#include "ui/exporting/export_sources.h"

#include "core/files/file_io.h"
#include "core/images/decode.h"
#include "core/model_files/classifiers.h"
#include "core/model_files/model_file.h"
#include "core/model_files/model_hash.h"
#include "core/runs/scoring.h"
#include "core/runs/set_loading.h"
#include "ui/drawing/heatmap_scene.h"

#include <QDir>

using namespace Qt::StringLiterals;

namespace apn {

Photo reducedPhoto(RgbImage image, int longerSide)
{
    const bool large = std::max(image.size.width, image.size.height) > longerSide;
    return Photo(large ? reducedImage(image, longerSide) : std::move(image));
}

ExportSources::ExportSources(Setup setup)
    : m_setup(std::move(setup))
{
}

ExportSources::~ExportSources() = default;

const std::shared_ptr<const Model>& ExportSources::model()
{
    if (!m_setup.model) {
        m_setup.model = std::make_shared<const Model>(
            readModel(m_setup.modelPath.isEmpty() ? defaultModelPath() : m_setup.modelPath));
    }
    return m_setup.model;
}

const std::string& ExportSources::modelHash()
{
    if (m_modelHash.empty()) {
        m_modelHash = apn::modelHash(*model());
    }
    return m_modelHash;
}

BatchRunner ExportSources::network(const Job& job)
{
    if (m_setup.network) {
        return m_setup.network;
    }
    if (!m_classifier) {
        m_classifier =
            openClassifier(model(), selectDevice(m_setup.device, m_setup.threads, m_setup.precision), job);
    }
    return m_classifier->runner();
}

ExportSources& ExportSources::of(const QString& modelPath)
{
    if (modelPath.isEmpty() || modelPath == m_setup.modelPath) {
        return *this;
    }
    std::unique_ptr<ExportSources>& other = m_others[modelPath];
    if (!other) {
        other = std::make_unique<ExportSources>(Setup{.modelPath = modelPath,
                                                      .device = m_setup.device,
                                                      .threads = m_setup.threads,
                                                      .precision = m_setup.precision,
                                                      .runCache = m_setup.runCache,
                                                      .hasTag = m_setup.hasTag,
                                                      .edits = m_setup.edits});
    }
    return *other;
}

std::vector<ScoreSource> ExportSources::scores(const QString& path, SplitChoice split, bool rescore,
                                               const Job& job, const ColumnMapping& mapping, CropChoice crop)
{
    if (const auto open = m_setup.openSets.find(path); open != m_setup.openSets.end() &&
                                                       open->second.front().mapping == mapping &&
                                                       crop == CropChoice::Auto) {
        const ScoreSource& source = open->second.front();
        // A run may be open as its dataset's scores by another model.
        if (rescore ? source.modelHash.empty() || source.modelHash == modelHash()
                    : !isRunPath(path) || source.runPath == path) {
            return open->second;
        }
    }
    const QString whole = QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    const std::tuple key(whole, split, rescore,
                         QStringList{mapping.labels, mapping.classNames, mapping.columns, mapping.values},
                         crop);
    if (!m_scores.contains(key)) {
        if (!QFileInfo::exists(path)) {
            throw fileError(path, u"there is no such file or folder"_s);
        }

        LoadedSet loaded = loadSet({.path = whole,
                                    .rescore = rescore,
                                    .split = split,
                                    .tableHasScores = m_setup.tablesHaveScores,
                                    .cacheFolder = m_setup.runCache,
                                    .model = model(),
                                    .mapping = mapping,
                                    .crop = crop,
                                    .precision = m_setup.precision},
                                   job);
        if (loaded.scoring) {
            loaded.scoring->run(network(job),
                                ScoringPace::interruptible(selectDevice(m_setup.device, m_setup.threads)),
                                job, [&](std::vector<ScoredImage> images) {
                                    loaded.sources.front().set.append(std::move(images));
                                });
            loaded.sources.front().precisions = loaded.scoring->info().precisions;
        }
        m_scores.emplace(key, std::move(loaded.sources));
    }
    return m_scores.at(key);
}

std::shared_ptr<const ExplainedPhoto> ExportSources::explained(const QString& path, int longerSide,
                                                               const CropWish& crop,
                                                               const ClassChoice& choice, const Job& job)
{
    KeptPhoto& kept = m_photos[{path, longerSide}];
    if (!kept.photo || kept.crop != crop || kept.choice != choice) {
        RgbImage pixels =
            path.isEmpty() && !m_setup.pasted.isNull() ? m_setup.pasted.pixels() : readImage(path);
        const Size size = pixels.size;
        Explanation explanation = explainPhoto(pixels, *model(), network(job), crop, choice);
        ExplainedPhoto photo{.path = path,
                             .photo = reducedPhoto(std::move(pixels), longerSide),
                             .explanation = std::move(explanation)};
        const QSizeF reduced = photo.photo.size();
        photo.crop = QTransform::fromScale(reduced.width() / size.width, reduced.height() / size.height)
                         .mapRect(cropRect(photo.explanation.crop));
        kept = {.crop = crop,
                .choice = choice,
                .photo = std::make_shared<const ExplainedPhoto>(std::move(photo))};
    }
    return kept.photo;
}

} // namespace apn

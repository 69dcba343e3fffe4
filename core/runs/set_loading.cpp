#include "core/runs/set_loading.h"

#include "core/datasets/archive_cache.h"
#include "core/files/csv.h"
#include "core/files/file_io.h"
#include "core/layouts/layouts.h"
#include "core/model_files/model_hash.h"
#include "core/runs/run_cache.h"
#include "core/runs/run_exposure.h"
#include "core/runs/scoring.h"

#include <QFileInfo>

#include <cmath>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

bool hasBothSplits(const ScoreSet& set)
{
    bool training = false;
    bool test = false;
    for (const ScoreChunk& chunk : set.chunks) {
        for (const ScoredImage& image : *chunk) {
            training = training || isTrainable(image.split);
            test = test || image.split == Split::Test;
        }
    }
    return training && test;
}

/// The one split that `apnscope score` made it for, if that can be told.
std::optional<SplitChoice> splitOfRun(const QString& path, const DatasetSummary& dataset)
{
    const RunFile run(path, RunFile::Mode::Read);
    const RunInfo info = run.info().value_or(RunInfo());
    if (info.split) {
        return info.split;
    }
    const std::size_t expected = info.expectedImages;
    const std::vector<ScoredImage> images = run.images();
    // An unfinished run of all images has only test images so far.
    if (dataset.test > 0 && (expected == images.size() || expected <= dataset.test) &&
        std::ranges::none_of(images, isTrainable, &ScoredImage::split)) {
        return SplitChoice::Test;
    }
    if (!images.empty() && std::ranges::all_of(images, isTrainable, &ScoredImage::split)) {
        return SplitChoice::Train;
    }
    return std::nullopt;
}

/// Tells apart the cached runs of different models, and of one model with different crops or precisions.
std::string scoresKey(const Model& model, NetworkPrecision precision)
{
    const std::string hash =
        std::array{"", "s", "q"}.at(static_cast<std::size_t>(precision)) + modelHash(model);
    return model.subjectLevel ? std::format("{:04x}{}", std::lround(*model.subjectLevel * 0xFFFF), hash)
                              : hash;
}

/// A user's run takes estimates only if it has some, and then always.
NetworkPrecision precisionOfRun(const QString& path, NetworkPrecision wanted)
{
    if (hasEstimates(readRunInfo(path).precisions)) {
        return NetworkPrecision::Fast;
    }
    return wanted == NetworkPrecision::Fast ? NetworkPrecision::Auto : wanted;
}

/// With no `runPath`, the run is the cached one.
LoadedSet prepareScoring(const LoadOptions& options, const QString& datasetPath, QString runPath,
                         const Job& job)
{
    if (!options.model) {
        throw fileError(options.path, u"images cannot be scored without a model"_s);
    }
    Dataset dataset = openDataset(datasetPath, job);
    if (options.bitDepth > 0 && dataset.depth.bits > 0) {
        dataset.depth = {.bits = options.bitDepth, .chosen = true};
    }
    const DatasetSummary summary = summarise(dataset, *options.model);
    // Without a test split, the results are those of the images that the model has not seen.
    const SplitChoice wanted =
        options.split == SplitChoice::Test && !hasTestSplit(dataset) ? SplitChoice::Any : options.split;
    const SplitChoice split =
        isRunPath(options.path) ? splitOfRun(options.path, summary).value_or(wanted) : wanted;
    const std::optional<Shard> shard = runPath.isEmpty() ? std::nullopt : readRunInfo(runPath).shard;
    const bool cached = runPath.isEmpty();
    const bool centred = !cached && !readRunInfo(runPath).subjectLevel;
    const std::shared_ptr<const Model> model =
        withCrop(options.model, centred ? CropChoice::Centre : options.crop);
    const NetworkPrecision precision =
        cached ? options.precision : precisionOfRun(runPath, options.precision);
    if (cached) {
        runPath = cachedRunPath(options.cacheFolder, dataset, scoresKey(*model, precision));
    }
    const auto prepare = [&] {
        return std::make_shared<Scoring>(dataset, shard ? shard->split : split, runPath, model, job, shard,
                                         precision);
    };
    std::shared_ptr<Scoring> scoring;
    try {
        scoring = prepare();
    } catch (const DamagedRun&) {
        // The cache holds nothing that cannot be made again. A user's own run is never deleted.
        if (!cached || !QFile::remove(runPath)) {
            throw;
        }
        job.onNotice(setNameFor(options.path) +
                     ": the cached scores were damaged, so the images are scored again.");
        scoring = prepare();
    }
    LoadedSet loaded{.sources = {sourceOf(scoring->info(), runPath, scoring->takeKept())},
                     .scoring = scoring->pendingCount() > 0 ? scoring : nullptr,
                     .looksOod = summary.looksOod(),
                     .hasSplits = summary.training > 0 && summary.test > 0,
                     .hasNewClasses =
                         !isRunPath(options.path) &&
                         summary.unknownClasses >
                             std::max<std::size_t>(summary.seenClasses + summary.unseenClasses, 1)};
    loaded.sources.front().set.name =
        isArchivePath(options.path) ? archiveStem(options.path).toStdString() : setNameFor(options.path);
    loaded.sources.front().path = options.path;
    return loaded;
}

bool hasAnyColumn(const QString& path, const QStringList& names)
{
    try {
        return CsvReader(path, names).column(names).has_value();
    } catch (const Error&) {
        return false;
    }
}

bool isDatasetPath(const QString& path)
{
    return QFileInfo(path).isDir() || isArchivePath(path) || path.endsWith(u".jsonl", Qt::CaseInsensitive);
}

/// The images of an archive's run are in a cache, which may have been emptied, or be another machine's.
void findUnpackedImages(ScoreSource& run, const Job& job)
{
    if (!isArchivePath(run.dataset) || !QFileInfo::exists(run.dataset) ||
        QFileInfo::exists(run.imageFolder)) {
        return;
    }
    try {
        run.imageFolder = listDataset(run.dataset, job).imageFolder;
    } catch (const Error& error) {
        job.onNotice(error.what());
    }
}

} // namespace

bool hasOnlyUnknownClasses(const ScoreSet& set)
{
    bool labelled = false;
    for (const ScoreChunk& chunk : set.chunks) {
        for (const ScoredImage& image : *chunk) {
            if (image.trueClass != noIndex &&
                set.vocabulary.familiarity[image.trueClass] != Familiarity::Unknown) {
                return false;
            }
            labelled = labelled || image.trueClass != noIndex;
        }
    }
    return labelled;
}

bool isSetPath(const QString& path)
{
    const QString suffix = QFileInfo(path).suffix().toLower();
    return isDatasetPath(path) ||
           std::ranges::any_of(predictionFormats(), [&](const PredictionFormat& format) {
               return format.endings.contains(suffix);
           });
}

LoadedSet loadSet(const LoadOptions& options, const Job& job)
{
    const QString& path = options.path;
    refuseEditTable(path);
    if (isRunPath(path) && (options.updateRun || options.rescore) && options.model) {
        const RunInfo info = readRunInfo(path);
        const QString dataset = options.movedTo.isEmpty() ? info.source : options.movedTo;
        if (options.rescore && info.modelHash != modelHash(*options.model)) {
            return prepareScoring(options, dataset, {}, job);
        }
        if (options.updateRun) {
            return prepareScoring(options, dataset, path, job);
        }
    }
    if (!isRunPath(path) && isDatasetPath(path)) {
        return prepareScoring(options, path, {}, job);
    }
    if (!options.tableHasScores && options.mapping == ColumnMapping() && !holdsScores(path)) {
        try {
            return prepareScoring(options, path, {}, job);
        } catch (const Error&) {
            // A table that is no list of images either was meant to have scores, so that is what it is told
            // it lacks.
            if (hasAnyColumn(path, imageColumns())) {
                throw;
            }
        }
    }
    LoadedSet loaded{.sources = readScores(path, options.mapping)};
    findUnpackedImages(loaded.sources.front(), job);
    if (options.model) {
        markSeenImages(loaded.sources.front(), *options.model);
    }
    const ScoreSet& set = loaded.sources.front().set;
    loaded.looksOod = isRunPath(path) && hasOnlyUnknownClasses(set);
    loaded.hasSplits = hasBothSplits(set);
    return loaded;
}

} // namespace apn

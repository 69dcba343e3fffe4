#include "core/pipeline/runs/score_source.h"

#include "core/pipeline/files/csv.h"
#include "core/pipeline/runs/prediction_table.h"
#include "core/pipeline/runs/run_file.h"

#include <QDir>

#include <format>

namespace apn {

QString ScoreSource::pathOf(const ScoredImage& image) const
{
    return image.name.empty() ? QString() : QDir(imageFolder).filePath(QString::fromStdString(image.name));
}

std::string ScoreSource::unfinishedNotice() const
{
    return std::format("{}: the run is unfinished, with {} of {} images. Score it again to resume.",
                       runPath.toStdString(), set.size(), expectedImages);
}

ScoreSource sourceOf(const RunInfo& info, const QString& runPath, std::vector<ScoredImage> images)
{
    ScoreSource source{.set = {.name = setNameFor(runPath), .vocabulary = info.vocabulary},
                       .imageFolder = info.imageFolder,
                       .summary = info.summary,
                       .runPath = runPath,
                       .dataset = info.source,
                       .modelHash = info.modelHash,
                       .modelName = info.modelName,
                       .tau = info.tau,
                       .expectedImages = info.expectedImages,
                       .recalibration = info.recalibration,
                       .shard = info.shard ? info.shard->text() : ""};
    source.set.append(std::move(images));
    return source;
}

std::string setNameFor(const QString& path)
{
    const QFileInfo file(QDir::cleanPath(QFileInfo(path).absoluteFilePath()));
    return (file.isDir() ? file.fileName() : file.completeBaseName()).toStdString();
}

bool isRunPath(const QString& path)
{
    return path.endsWith(u".apnrun", Qt::CaseInsensitive);
}

bool isPredictionTable(const QString& path)
{
    try {
        const CsvReader table(path, {QStringLiteral("confidence")});
        return true;
    } catch (const Error&) {
        return false;
    }
}

std::vector<ScoreSource> readScores(const QString& path)
{
    if (!isRunPath(path)) {
        return readPredictionTable(path);
    }
    const RunFile run(path, RunFile::Mode::Read);
    return {sourceOf(run.info().value_or(RunInfo()), path, run.images())};
}

} // namespace apn

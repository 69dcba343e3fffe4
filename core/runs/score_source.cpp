#include "core/runs/score_source.h"

#include "core/files/file_io.h"
#include "core/predictions/prediction_table.h"
#include "core/runs/run_file.h"

#include <QDir>

#include <algorithm>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Earlier pipelines misread many files of other formats, and few of these.
bool isJpegOrPng(const ScoredImage& image)
{
    static const QStringList endings = u"jpg jpeg jpe jfif png"_s.split(u' ');
    return endings.contains(QString::fromStdString(image.name.substr(image.name.rfind('.') + 1)),
                            Qt::CaseInsensitive);
}

std::vector<ScoreSource> readRun(const QString& path, const ColumnMapping& /*mapping*/)
{
    const RunFile run(path, RunFile::Mode::Read);
    return {sourceOf(run.info().value_or(RunInfo()), path, run.images())};
}

std::vector<ScoreSource> readTable(const QString& path, const ColumnMapping& mapping)
{
    const Predictions table = readPredictionTable(path, mapping);
    std::vector<ScoreSource> sources;
    for (const ScoreSet& set : table.sets) {
        sources.push_back({.set = set,
                           .imageFolder = QFileInfo(path).absolutePath(),
                           .summary = table.summaryOf(set),
                           .path = path,
                           .labelFault = table.labelFault,
                           .readingNotes = table.notes,
                           .mapping = mapping});
        sources.back().set.name = setNameFor(path) + (sources.size() > 1 ? " (OOD)" : "");
    }
    return sources;
}

void editImage(ScoredImage& image, const LabelEdit& edit, const std::map<std::string, std::size_t>& places,
               std::size_t knownClasses)
{
    if (edit.kind != Edit::Relabelled) {
        // A label that was changed when the run was scored is still a changed one.
        image.edit = image.edit == Edit::Relabelled && edit.kind == Edit::Accepted ? image.edit : edit.kind;
    } else if (const auto label = static_cast<std::int32_t>(places.at(edit.label));
               label != image.trueClass) {
        image.edit = edit.kind;
        image.trueClass = label;
        image.correctness = judge(image, knownClasses);
    }
}

} // namespace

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
    ScoreSource source{.set = {.name = setNameFor(runPath),
                               .knowsTraining = info.knowsTraining,
                               .vocabulary = info.vocabulary},
                       .imageFolder = info.imageFolder,
                       .summary = info.summary,
                       .path = runPath,
                       .runPath = runPath,
                       .dataset = info.source,
                       .modelHash = info.modelHash,
                       .modelName = info.modelName,
                       .tau = info.tau,
                       .expectedImages = info.expectedImages,
                       .recalibration = info.recalibration,
                       .shard = info.shard ? info.shard->text() : "",
                       .precisions = info.precisions,
                       .unreachable = info.unreachable,
                       .outdated =
                           info.pipeline > pipelineVersion ||
                           (info.pipeline < pipelineVersion && !std::ranges::all_of(images, isJpegOrPng)),
                       .depth = info.depth,
                       .gamma = info.gamma,
                       .followsSubject = info.subjectLevel.has_value(),
                       .onlyTestSplit = info.split == SplitChoice::Test &&
                                        std::ranges::count(images, Split::Test, &ScoredImage::split) > 0};
    for (const ScoredImage& image : images) {
        source.edits.add(image.edit);
    }
    if (info.depth.bits > 0) {
        QStringList paths;
        std::ranges::transform(images, std::back_inserter(paths),
                               [&](const ScoredImage& image) { return source.pathOf(image); });
        setSampleDepth(paths, info.depth);
    }
    source.set.append(std::move(images));
    return source;
}

std::size_t applyEdits(ScoreSource& source, const Edits& edits)
{
    const SetEdits* own = edits.of(source.editedPath());
    if (own == nullptr) {
        return 0;
    }
    Vocabulary& words = source.set.vocabulary;
    std::size_t known =
        source.set.classColumns ? source.set.classColumns->probabilities.columns : words.classes.size();
    if (!source.runPath.isEmpty()) {
        known -= std::ranges::count(words.familiarity, Familiarity::Unknown);
    }
    const std::map<std::string, std::size_t> places = edits.placeLabels(*own, words.classes);
    words.familiarity.resize(words.classes.size(), Familiarity::Unknown);
    std::size_t applied = 0;
    source.edits = {};
    for (ScoreChunk& chunk : source.set.chunks) {
        std::vector<ScoredImage> copy; // only of a chunk that has an edit
        for (std::size_t place = 0; place < chunk->size(); ++place) {
            const ScoredImage& image = (*chunk)[place];
            const auto edit = image.name.empty() ? own->find(editName(image)) : own->find(image.name);
            if (edit != own->end()) {
                if (copy.empty()) {
                    copy = *chunk;
                }
                ++applied;
                editImage(copy[place], edit->second, places, known);
            }
            source.edits.add((copy.empty() ? image : copy[place]).edit);
        }
        if (!copy.empty()) {
            chunk = std::make_shared<const std::vector<ScoredImage>>(std::move(copy));
        }
    }
    return applied;
}

bool hasEstimates(const std::set<std::string>& precisions)
{
    return precisions.contains(nameOf(Arithmetic::Int8)) || precisions.contains(nameOf(Arithmetic::Int16));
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

std::span<const PredictionFormat> predictionFormats()
{
    static const auto formats = std::to_array<PredictionFormat>({
        {.endings = {u"apnrun"_s}, .detect = isRunPath, .read = readRun},
        {.endings = u"csv tsv npy npz parquet xlsx"_s.split(u' '),
         .detect = isPredictionTable,
         .read = readTable},
    });
    return formats;
}

bool holdsScores(const QString& path)
{
    return std::ranges::any_of(predictionFormats(),
                               [&](const PredictionFormat& format) { return format.detect(path); });
}

std::vector<ScoreSource> readScores(const QString& path, const ColumnMapping& mapping)
{
    // The last format gets what no other detects, and says what it lacks.
    const std::span formats = predictionFormats();
    return std::find_if(formats.begin(), formats.end() - 1,
                        [&](const PredictionFormat& format) { return format.detect(path); })
        ->read(path, mapping);
}

bool isTablePath(const QString& path)
{
    return predictionFormats().back().endings.contains(QFileInfo(path).suffix().toLower());
}

void requireNotPartOf(const QString& output, const ScoreSource& source)
{
    if (!QFileInfo::exists(output)) {
        return;
    }
    QStringList inputs{source.path, source.runPath, source.dataset, source.mapping.labels,
                       source.mapping.classNames};
    if (const QDir folder(source.dataset); QFileInfo(source.dataset).isDir()) {
        for (const QString& name : folder.entryList(
                 {QStringLiteral("*attribute*"), QStringLiteral("part_points.*")}, QDir::Files)) {
            inputs.append(folder.filePath(name));
        }
    }
    const QString target = QFileInfo(output).canonicalFilePath();
    const std::string fileName = QFileInfo(target).fileName().toStdString();
    for (const ScoreChunk& chunk : source.set.chunks) {
        for (const ScoredImage& image : *chunk) {
            if (image.name.ends_with(fileName)) {
                inputs.append(source.pathOf(image));
            }
        }
    }
    requireNotAmong(output, inputs);
}

} // namespace apn

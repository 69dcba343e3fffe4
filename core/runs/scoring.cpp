#include "core/runs/scoring.h"

#include "core/files/file_io.h"
#include "core/files/fingerprints.h"
#include "core/files/image_files.h"
#include "core/images/decode.h"
#include "core/layouts/part_points.h"
#include "core/model_files/model_hash.h"
#include "core/runs/run_exposure.h"
#include "core/runs/score_source.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFileInfo>
#include <QScopeGuard>

#include <algorithm>
#include <format>
#include <ranges>
#include <unordered_map>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Empty without points.
std::string hashOf(std::span<const PartPoint> points, const std::vector<std::string>& names)
{
    // Setting up a hash takes longer than listing an image does.
    if (points.empty()) {
        return {};
    }
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const auto& [part, at] : points) {
        hash.addData(std::format("{} {} {}\n", names[part], at.x, at.y));
    }
    return hash.result().first(8).toHex().toStdString();
}

/// A line of counts, and a line for each detail.
std::string summaryOf(const Dataset& dataset, const Model& model)
{
    const DatasetSummary summary = summarise(dataset, model);
    std::string text = summary.text();
    for (const std::string& detail : summary.details) {
        text += '\n' + detail;
    }
    return text;
}

/// The dataset's, unless the user has chosen one for the run and no other now.
void adoptDepth(RunInfo& info, const Dataset& dataset, SampleDepth stored)
{
    info.depth = dataset.depth.bits == 0 || (stored.chosen && !dataset.depth.chosen) ? stored : dataset.depth;
    if (info.depth.bits > 0) {
        setSampleDepth(pathsOf(dataset), info.depth);
        info.summary += '\n' + info.depth.text();
    }
}

/// Whether an unchanged file would get the same scores in both.
bool scoresAlike(const RunInfo& stored, const RunInfo& now, const QString& path)
{
    static_assert(pipelineVersion == 3, "The earlier ones differ from it only in their decoding.");
    const bool sameDepth = stored.depth.bits == 0 || stored.depth.bits == now.depth.bits;
    return (stored.pipeline == now.pipeline && sameDepth) ||
           (stored.pipeline <= now.pipeline && isPlainImage(path));
}

enum class Standing : std::uint8_t { Same, NewDetails, Stale };

/// Gives the row the file's present label, split, marks and stamp. A copied file has a new time, so then its
/// content decides.
Standing refresh(RunRecord& row, const QString& path, const ScoredImage& listed, const std::string& parts)
{
    const FileStamp now = quickStamp(path);
    const bool touched = now.modified != row.stamp.modified;
    const bool suspect = !row.image.error.empty() || now.bytes != row.stamp.bytes || parts != row.stamp.parts;
    const std::string hash = touched && !suspect ? contentHash(path) : row.stamp.sha256;
    if (suspect || (hash != row.stamp.sha256 && !hash.empty())) {
        return Standing::Stale;
    }
    const ScoredImage before = row.image;
    row.image.trueClass = listed.trueClass;
    row.image.split = listed.split;
    row.image.exposure = listed.exposure;
    row.image.copyOfTraining = listed.copyOfTraining;
    row.image.edit = listed.edit;
    // A file that cannot be read just now keeps its scores, and is looked at again next time.
    row.stamp.modified = hash.empty() ? row.stamp.modified : now.modified;
    return touched || row.image != before ? Standing::NewDetails : Standing::Same;
}

/// Finds a missing file among the new ones. It reads nothing until it is asked.
class MovedFiles
{
public:
    explicit MovedFiles(const std::deque<PendingImage>& newFiles)
        : m_newFiles(&newFiles)
    {
    }

    bool holds(const FileStamp& stamp)
    {
        if (m_bySize.empty()) {
            for (const PendingImage& file : *m_newFiles) {
                m_bySize.emplace(QFileInfo(file.path).size(), file.path);
            }
        }
        const auto [first, end] = m_bySize.equal_range(stamp.bytes);
        return std::any_of(first, end,
                           [&](const auto& file) { return contentHash(file.second) == stamp.sha256; });
    }

private:
    const std::deque<PendingImage>* m_newFiles;
    std::unordered_multimap<std::int64_t, QString> m_bySize;
};

/// What the run was asked for so far and now, together.
SplitChoice unitedSplit(const std::optional<RunInfo>& stored, const std::vector<RunRecord>& rows,
                        SplitChoice split)
{
    const bool same = stored && stored->split ? stored->split == split
                                              : std::ranges::all_of(rows, [&](const RunRecord& row) {
                                                    return isInSplit(row.image.split, split);
                                                });
    return same ? split : SplitChoice::Any;
}

} // namespace

std::string listingHash(const Dataset& dataset)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const DatasetImage& image : dataset.images) {
        hash.addData(image.name.toUtf8() + '\n');
    }
    return hash.result().toHex().toStdString();
}

Scoring::Scoring(const Dataset& dataset, SplitChoice split, const QString& runPath,
                 std::shared_ptr<const Model> model, const Job& job, const std::optional<Shard>& shard,
                 NetworkPrecision precision)
    : m_runPath(runPath)
    , m_model(std::move(model))
    , m_precision(precision)
    , m_run(runPath, RunFile::Mode::Write)
{
    const ClassJoin join = joinClasses(dataset, *m_model);
    m_info = {.modelHash = modelHash(*m_model),
              .modelName = m_model->name,
              .tau = m_model->tau(),
              .vocabulary = join.vocabulary,
              .knownClasses = m_model->classes.names.size(),
              .source = dataset.source,
              .imageFolder = dataset.imageFolder,
              .listingHash = listingHash(dataset),
              .summary = summaryOf(dataset, *m_model),
              .recalibration = m_model->recalibration,
              .shard = shard,
              .published = dataset.published,
              .knowsTraining = m_model->record.knowsTraining,
              .recordHash = recordHash(m_model->record),
              .gamma = m_model->classes.gamma,
              .subjectLevel = m_model->subjectLevel};
    const PartPoints parts = readPartPoints(dataset);
    m_attributeParts = matchParts(m_model->attributeNames, parts.names);
    std::vector<RunRecord> rows = m_run.info() ? m_run.rows() : std::vector<RunRecord>();
    requireSameRun(dataset, rows);
    const RunInfo stored = m_run.info().value_or(RunInfo());
    m_info.split = unitedSplit(m_run.info(), rows, split);
    m_info.precisions = stored.precisions;
    adoptDepth(m_info, dataset, stored.depth);

    std::unordered_map<std::string, RunRecord*> unclaimed;
    for (RunRecord& row : rows) {
        unclaimed.emplace(row.image.name, &row);
    }
    const std::set<std::uint32_t> incomplete = m_run.withoutEmbeddings();
    std::vector<RunRecord> changed;
    std::vector<std::uint32_t> removed;
    for (const DatasetImage& image : dataset.images) {
        job.throwIfStopped();
        ScoredImage listed{.name = image.name.toStdString(),
                           .trueClass = join.trueClassOf(image),
                           .split = image.split,
                           .copyOfTraining = image.copyOfTraining,
                           .edit = image.edit};
        std::vector<PartPoint> points = parts.byImage.value(image.name);
        std::string partsHash = hashOf(points, parts.names);
        const auto claimed = unclaimed.extract(listed.name);
        RunRecord* row = claimed ? claimed.mapped() : nullptr;
        Standing standing = Standing::Stale;
        if (row != nullptr && scoresAlike(stored, m_info, image.path)) {
            listed.exposure = stored.recordHash == m_info.recordHash
                                  ? row->image.exposure
                                  : m_model->record.exposureOf(printOf(*row, m_info.published));
            standing = refresh(*row, image.path, listed, partsHash);
        }
        if (standing == Standing::NewDetails) {
            changed.push_back(*row);
        }
        if (standing != Standing::Stale && !incomplete.contains(row->image.id)) {
            row->image.correctness = judge(row->image, m_info.knownClasses);
            m_kept.push_back(std::move(row->image));
        } else if (row != nullptr ||
                   (isInSplit(image.split, split) && (!shard || shard->holds(listed.name)))) {
            // A row that only lacks its embedding stays in the file until the new one takes its place.
            if (standing != Standing::Stale) {
                listed.id = row->image.id;
            } else if (row != nullptr) {
                removed.push_back(row->image.id);
            }
            m_pending.push_back({.path = image.path,
                                 .image = listed,
                                 .points = std::move(points),
                                 .partsHash = std::move(partsHash)});
        }
    }
    const auto unlisted = unclaimed | std::views::values;
    settleUnlisted(dataset, {unlisted.begin(), unlisted.end()}, changed, removed, job);
    std::ranges::stable_partition(
        m_pending, [](const PendingImage& pending) { return !isTrainable(pending.image.split); });
    m_info.expectedImages = m_kept.size() + m_pending.size();
    m_run.update(m_info, changed, removed);
}

void Scoring::settleUnlisted(const Dataset& dataset, const std::vector<RunRecord*>& rows,
                             std::vector<RunRecord>& changed, std::vector<std::uint32_t>& removed,
                             const Job& job)
{
    const RunInfo stored = m_run.info().value_or(RunInfo());
    std::vector<std::string>& classes = m_info.vocabulary.classes;
    MovedFiles moved(m_pending);
    QString hidden;
    for (RunRecord* row : rows) {
        job.throwIfStopped();
        const QString name = QString::fromStdString(row->image.name);
        const QString path = QDir(dataset.imageFolder).filePath(name);
        const bool listed = std::ranges::binary_search(dataset.absent, name, {}, &DatasetImage::name);
        const auto holdsIt = [&](const QString& folder) { return path.startsWith(folder + u'/'); };
        const bool unreachable = isOutOfReach(path) ||
                                 std::ranges::any_of(dataset.unreadableFolders, holdsIt) ||
                                 (listed && !QFileInfo(path).dir().exists());
        if (!unreachable || moved.holds(row->stamp)) {
            removed.push_back(row->image.id);
            continue;
        }
        if (!scoresAlike(stored, m_info, path)) {
            throw fileError(
                path,
                u"it cannot be reached, and its scores are from an earlier version of APN Scope, or of another bit depth"_s,
                u"Make it available, or score into a new run."_s);
        }
        // The classes that the model lacks are numbered by the dataset, which may now lack this one.
        if (std::int32_t& index = row->image.trueClass; index != noIndex) {
            const std::string& label = stored.vocabulary.classes[index];
            index = static_cast<std::int32_t>(std::ranges::find(classes, label) - classes.begin());
            if (index == std::ssize(classes)) {
                classes.push_back(label);
                m_info.vocabulary.familiarity.push_back(Familiarity::Unknown);
            }
        }
        row->image.exposure = m_model->record.exposureOf(printOf(*row, m_info.published));
        changed.push_back(*row);
        m_kept.push_back(row->image);
        hidden = m_info.unreachable++ == 0 ? path : std::min(hidden, path);
    }
    if (m_info.unreachable > 0) {
        job.onNotice(std::format("{} of the run's images cannot be reached, such as {}. Their rows are kept. "
                                 "If they are gone for good, "
                                 "remove their empty folder or broken link, or score into a new run.",
                                 m_info.unreachable, hidden.toStdString()));
    }
    if (rows.size() > m_info.unreachable) {
        job.onNotice(
            std::format("{} of the run's images are no longer in the dataset, and their rows were removed.",
                        rows.size() - m_info.unreachable));
    }
}

void Scoring::store(std::vector<RunRecord>& rows, Arithmetic arithmetic)
{
    const char* precision = nameOf(arithmetic);
    if (!m_info.precisions.contains(precision)) {
        RunInfo info = m_info;
        info.precisions.insert(precision);
        m_run.update(info, {}, {});
        m_info.precisions = info.precisions;
    }
    for (RunRecord& row : rows) {
        row.image.exposure = m_model->record.exposureOf(printOf(row, m_info.published));
    }
    m_run.add(rows);
}

void Scoring::requireSameRun(const Dataset& dataset, const std::vector<RunRecord>& rows) const
{
    const std::optional<RunInfo>& stored = m_run.info();
    if (!stored) {
        return;
    }
    if (stored->modelHash != m_info.modelHash) {
        throw Error(m_runPath.toStdString(),
                    std::format("the run was made by another model ({}, {:.8})", stored->modelName,
                                stored->modelHash),
                    "Score into a new run.");
    }
    if (stored->subjectLevel != m_info.subjectLevel) {
        throw Error(m_runPath.toStdString(),
                    stored->subjectLevel ? "the run's crops follow the subject" : "the run has centre crops",
                    "Give the same --crop as before, or score into a new run.");
    }
    if (m_precision != NetworkPrecision::Fast && hasEstimates(stored->precisions)) {
        throw Error(m_runPath.toStdString(), "the run has scores of fewer bits",
                    "Give --precision fast as before, or score into a new run.");
    }
    if (m_precision == NetworkPrecision::Float32 && stored->precisions.contains(nameOf(Arithmetic::Half))) {
        throw Error(m_runPath.toStdString(), "the run has scores of half precision",
                    "Leave out --precision float32, or score into a new run.");
    }
    if (stored->shard != m_info.shard) {
        throw Error(m_runPath.toStdString(),
                    stored->shard ? "the run is shard " + stored->shard->text() + " of one split"
                                  : "the run is not a shard",
                    "Give the same --shard and --split as before, or score into a new run.");
    }
    if (QFileInfo(stored->source).absoluteFilePath() == QFileInfo(dataset.source).absoluteFilePath()) {
        return;
    }
    // Elsewhere, it is the same dataset if it has most of the run's files, by name and size.
    const auto isThere = [&](const RunRecord& row) {
        const QString name = QString::fromStdString(row.image.name);
        const auto found = std::ranges::lower_bound(dataset.images, name, {}, &DatasetImage::name);
        return found != dataset.images.end() && found->name == name &&
               QFileInfo(found->path).size() == row.stamp.bytes;
    };
    if (2 * std::ranges::count_if(rows, isThere) < std::ssize(rows)) {
        throw fileError(m_runPath, u"the run belongs to another dataset (%1)"_s.arg(stored->source),
                        u"Score into a new run."_s);
    }
}

void Scoring::run(const BatchRunner& network, ScoringPace pace, const Job& job,
                  const std::function<void(std::vector<ScoredImage>)>& onRows)
{
    std::vector<RunRecord> rows; // of the batch that is being stored
    std::ptrdiff_t done = 0;
    const auto settle = qScopeGuard([&] { m_pending.erase(m_pending.begin(), m_pending.begin() + done); });
    const RowSink sink{.take =
                           [this](std::size_t image, const Explanation& explanation) {
                               m_pending[image].record(explanation, m_model->classes, m_attributeParts);
                           },
                       .store =
                           [&](std::size_t first, std::size_t count, Arithmetic arithmetic) {
                               rows.clear();
                               for (PendingImage& image :
                                    m_pending | std::views::drop(first) | std::views::take(count)) {
                                   rows.push_back(std::move(*std::exchange(image.row, {})));
                               }
                               store(rows, arithmetic);
                           },
                       .announce =
                           [&] {
                               done += std::ssize(rows);
                               const auto images = rows | std::views::transform(&RunRecord::image);
                               onRows({images.begin(), images.end()});
                           }};
    const Preprocessing& input = m_model->preprocessing;
    const CropSource source{
        .centre = [&](std::size_t image) { return m_pending[image].read(input); },
        .other = [&](std::size_t image,
                     const CropGeometry& crop) { return readCrop(m_pending[image].path, input, crop); }};
    scoreImages(m_pending.size(), source, network, *m_model, sink, pace, job, m_precision);
}

} // namespace apn

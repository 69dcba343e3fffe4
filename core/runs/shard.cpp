#include "core/runs/shard.h"

#include "core/datasets/name_matching.h"
#include "core/files/file_io.h"
#include "core/files/file_lock.h"
#include "core/runs/run_file.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QScopeGuard>
#include <QtEndian>

#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Gives its shard.
Shard requireAlike(const QString& path, const RunInfo& info, const QString& firstPath, const RunInfo& first)
{
    if (!info.shard || !first.shard) {
        throw fileError(path, u"the run is not a shard"_s,
                        u"Shards are made by apnscope score --shard K/N."_s);
    }
    if (info.modelHash != first.modelHash) {
        throw fileError(path, u"it was made by another model than %1"_s.arg(firstPath),
                        u"Score every shard with one model."_s);
    }
    if (info.subjectLevel != first.subjectLevel) {
        throw fileError(path, u"it has other crops than %1"_s.arg(firstPath),
                        u"Score every shard with one --crop."_s);
    }
    if (info.depth.bits != first.depth.bits) {
        throw fileError(path,
                        u"its 16-bit images were read at another depth than those of %1"_s.arg(firstPath),
                        u"Score every shard with one --bit-depth."_s);
    }
    if (info.pipeline != first.pipeline || info.recordHash != first.recordHash ||
        info.scoreKeys != first.scoreKeys) {
        throw fileError(
            path,
            u"it was scored by another version of APN Scope or of the model's file than %1"_s.arg(firstPath),
            u"Score every shard again. Scores that are still valid are kept."_s);
    }
    if (info.listingHash != first.listingHash || info.vocabulary != first.vocabulary) {
        throw fileError(
            path, u"it covers a different list of images than %1"_s.arg(firstPath),
            u"If the dataset has changed, score every shard again. Only new and changed images are scored."_s);
    }
    if (info.shard->count != first.shard->count || info.shard->split != first.shard->split) {
        throw fileError(path,
                        u"it was scored with another --split or number of shards than %1"_s.arg(firstPath));
    }
    return *info.shard;
}

void requireAll(const std::map<std::size_t, QString>& byNumber, std::size_t count)
{
    std::vector<std::string> missing;
    for (std::size_t number = 1; number <= count; ++number) {
        if (!byNumber.contains(number)) {
            missing.push_back(Shard{.number = number, .count = count}.text());
        }
    }
    if (!missing.empty()) {
        throw Error({}, "these shards are missing: " + listed(missing),
                    "Score them, and name all the shards.");
    }
}

struct Place
{
    bool trainable = false;
    QString name;
    qsizetype run = 0;
    std::uint32_t id = 0;
};

} // namespace

bool Shard::holds(std::string_view imageName) const
{
    const QByteArray hash = QCryptographicHash::hash(imageName, QCryptographicHash::Sha256);
    return (qFromBigEndian<quint64>(hash.constData()) % count) + 1 == number;
}

std::string Shard::text() const
{
    return std::format("{}/{}", number, count);
}

std::size_t mergeShards(const QStringList& runs, const QString& output, const Job& job)
{
    if (QFileInfo::exists(output)) {
        throw fileError(output, u"this file already exists, and merge never replaces a run"_s,
                        u"Delete it, or give another name."_s);
    }
    RunInfo merged = readRunInfo(runs.front());
    std::map<std::size_t, QString> byNumber;
    std::vector<Place> places;
    for (qsizetype index = 0; index < runs.size(); ++index) {
        const QString& path = runs[index];
        const RunFile run(path, RunFile::Mode::Read);
        const RunInfo info = run.info().value_or(RunInfo());
        const Shard shard = requireAlike(path, info, runs.front(), merged);
        if (const auto [other, isNew] = byNumber.emplace(shard.number, path); !isNew) {
            throw fileError(path, u"it is shard %1, and so is %2"_s.arg(QString::fromStdString(shard.text()),
                                                                        other->second));
        }
        job.throwIfStopped();
        merged.unreachable += index > 0 ? info.unreachable : 0;
        merged.precisions.insert(info.precisions.begin(), info.precisions.end());
        const std::vector<ScoredImage> images = run.images();
        if (images.size() < info.expectedImages) {
            throw fileError(path,
                            u"the shard is unfinished, with %1 of %2 images"_s.arg(images.size())
                                .arg(info.expectedImages),
                            u"Score it again to resume."_s);
        }
        for (const ScoredImage& image : images) {
            places.push_back({.trainable = isTrainable(image.split),
                              .name = QString::fromStdString(image.name),
                              .run = index,
                              .id = image.id});
        }
    }
    requireAll(byNumber, merged.shard.value_or(Shard()).count);

    // In the order in which Scoring takes them.
    std::ranges::sort(places, {}, [](const Place& place) { return std::tie(place.trainable, place.name); });
    constexpr std::uint32_t rowsAtOnce = 8192;
    std::vector<RunFile::NewIds> steps((places.size() + rowsAtOnce - 1) / rowsAtOnce);
    for (std::uint32_t index = 0; index < places.size(); ++index) {
        steps[index / rowsAtOnce][runs[places[index].run]].emplace(places[index].id, index + 1);
    }
    merged.shard.reset();
    merged.expectedImages = places.size();
    FileLock lock(output);
    if (lock.acquire() == FileLock::Result::Busy) {
        throw fileError(output, u"another process is writing this run"_s);
    }
    // Always of one name, so that the next merge clears away what a killed one has left.
    QFile partial(QFileInfo(output).dir().filePath(u'.' + QFileInfo(output).fileName() + u".merging"));
    const auto clear = [name = partial.fileName()] {
        QFile::remove(name);
        QFile::remove(name + u"-journal");
    };
    clear();
    const QScopeGuard clearing(clear);
    try {
        RunFile run(partial.fileName(), RunFile::Mode::Write);
        run.update(merged, {}, {});
        for (const RunFile::NewIds& newIds : steps) {
            job.throwIfStopped();
            run.copyRows(newIds);
        }
    } catch (const Error& error) {
        throw error.inFile(output.toStdString());
    }
    if (!partial.rename(output)) {
        throw writeError(partial);
    }
    return places.size();
}

} // namespace apn

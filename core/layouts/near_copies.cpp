#include "core/layouts/near_copies.h"

#include "core/base/on_threads.h"
#include "core/embeddings/duplicates.h"
#include "core/embeddings/sketch_edges.h"
#include "core/files/file_io.h"
#include "core/files/json.h"
#include "core/images/decode.h"
#include "core/network/graph/device.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Raise it with any change to what counts as a copy.
constexpr int nearCopiesVersion = 1;

/// From the place of each copy to that of the first in its group.
using NearCopies = std::map<qsizetype, qsizetype>;

NearCopies findNearCopies(const QStringList& paths, std::span<const qsizetype> originals, const Job& job)
{
    const qsizetype threads = threadsOf({});
    std::vector<Sketch> sketches;
    sketches.reserve(paths.size());
    std::vector<qsizetype> places;
    for (qsizetype first = 0; first < paths.size();) {
        job.advance({.stage = "Reading the images for copies", .done = first, .total = paths.size()});
        std::vector<std::optional<Sketch>> batch(std::min(16 * threads, paths.size() - first));
        onThreads(batch.size(), threads, [&](std::size_t index) {
            job.throwIfStopped();
            if (const qsizetype place = first + static_cast<qsizetype>(index); originals[place] == place) {
                try {
                    batch[index] = sketchOf(ImageFile(paths[place]).decode());
                } catch (const Error&) {
                    batch[index].reset(); // whatever reads it next says why
                }
            }
        });
        for (const std::optional<Sketch>& sketch : batch) {
            // Plain pictures can have one sketch and yet differ, as two colours of one lightness do.
            if (sketch && !isPlainSketch(*sketch)) {
                sketches.push_back(*sketch);
                places.push_back(first);
            }
            ++first;
        }
    }
    NearCopies copies;
    for (std::size_t index = 0; const std::uint32_t first : firstCopies(sketches, job)) {
        if (first != index) {
            copies[places[index]] = places[first];
        }
        ++index;
    }
    return copies;
}

QString nearCopiesPath(const QStringList& paths, const Job& job)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const QString& path : paths) {
        job.throwIfStopped();
        const QFileInfo file(path);
        hash.addData(std::format("{} {} {} {}\n", file.absoluteFilePath().toStdString(), versionOf(path),
                                 file.isReadable(), sampleDepthOf(path)));
    }
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
           u"/apnscope/copies/%1-%2.json"_s.arg(nearCopiesVersion)
               .arg(QLatin1StringView(hash.result().first(16).toHex()));
}

/// Nothing if the file is absent or damaged.
std::optional<NearCopies> keptNearCopies(const QString& path, qsizetype count)
{
    try {
        auto copies = parseJson(readFile(path, 32 * count).toStdString()).get<NearCopies>();
        if (std::ranges::all_of(copies, [count](const auto& copy) {
                return copy.second >= 0 && copy.second < copy.first && copy.first < count;
            })) {
            return copies;
        }
        return std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace

std::vector<qsizetype> firstNearCopies(const QStringList& paths, std::span<const qsizetype> originals,
                                       const Job& job)
{
    const QString kept = nearCopiesPath(paths, job);
    std::optional<NearCopies> copies = keptNearCopies(kept, paths.size());
    if (!copies) {
        copies = findNearCopies(paths, originals, job);
        // Neither a failure nor a file that is cut short matters, since they are then found again.
        QDir().mkpath(QFileInfo(kept).path());
        if (QFile file(kept); file.open(QIODevice::WriteOnly)) {
            file.write(QByteArray::fromStdString(Json(*copies).dump()));
        }
    }
    std::vector<qsizetype> firsts;
    for (const qsizetype original : originals) {
        const auto copy = copies->find(original);
        firsts.push_back(copy == copies->end() ? original : copy->second);
    }
    return firsts;
}

} // namespace apn

#include "core/images/sample_depth.h"

#include "core/base/error.h"
#include "core/base/on_threads.h"
#include "core/files/image_files.h"
#include "core/images/decode.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QHash>
#include <QSettings>
#include <QStandardPaths>
#include <QThread>
#include <QTimeZone>

#include <bit>
#include <format>
#include <map>
#include <mutex>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

struct KnownDepths
{
    std::mutex mutex;
    QHash<QString, SampleDepth> byPath;
    std::atomic<int> choice = 0;
};

KnownDepths& knownDepths()
{
    static KnownDepths known;
    return known;
}

QString keyOf(const QString& path)
{
    return QDir::cleanPath(QDir::current().absoluteFilePath(path));
}

/// By ending, the files of formats that can hold 16 bits.
std::map<QString, QStringList> mayBeUntagged(const QStringList& paths)
{
    static const QStringList never = u"jpg jpeg jpe jfif webp gif bmp avif heic heif hif pbm"_s.split(u' ');
    std::map<QString, QStringList> byEnding;
    for (const QString& path : paths) {
        const QString ending = path.sliced(path.lastIndexOf(u'.') + 1).toLower();
        if (!never.contains(ending)) {
            byEnding[decodableSuffixes().contains(ending) ? ending : QString()].append(path);
        }
    }
    return byEnding;
}

/// Nothing if none is untagged. It ends early once the range is `enough`.
std::optional<SampleRange> rangeOf(const QStringList& paths, const Job& job,
                                   bool (*enough)(const SampleRange&))
{
    const qsizetype threads = QThread::idealThreadCount();
    std::optional<SampleRange> range;
    std::mutex mutex;
    for (qsizetype first = 0; first < paths.size() && !(range && enough(*range));) {
        job.advance({.stage = "Finding the bit depth", .done = first, .total = paths.size()});
        const QStringList batch = paths.mid(first, 2 * threads);
        onThreads(batch.size(), threads, [&](std::size_t index) {
            if (const auto found = untaggedRangeOf(batch[static_cast<qsizetype>(index)])) {
                const std::scoped_lock lock(mutex);
                (range ? *range : range.emplace()).add(*found);
            }
        });
        first += batch.size();
    }
    return range;
}

SampleDepth knownDepthOf(const QString& path)
{
    const std::scoped_lock lock(knownDepths().mutex);
    return knownDepths().byPath.value(keyOf(path));
}

int depthOfAll(const QStringList& paths, const Job& job)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const QString& path : paths) {
        const QFileInfo file(path);
        hash.addData(std::format("{} {} {} ", keyOf(path).toStdString(), file.size(),
                                 file.lastModified(QTimeZone::UTC).toMSecsSinceEpoch()));
    }
    const QByteArray key = hash.result().first(16).toHex();
    QSettings kept(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
                       u"/apnscope/bit-depths.ini",
                   QSettings::IniFormat);
    if (const int bits = kept.value(key).toInt(); bits >= 8 && bits <= 16) {
        return bits;
    }
    const auto isFull = [](const SampleRange& sofar) { return sofar.usedBits >= 1U << 14U; };
    const int bits = rangeOf(paths, job, isFull).value_or(SampleRange()).depth();
    kept.setValue(key, bits);
    return bits;
}

} // namespace

std::string SampleDepth::text() const
{
    return bits == 0 ? std::string()
                     : std::format("16-bit files are read as {} bits, {}.", bits,
                                   chosen ? "as you chose" : "going by their samples");
}

void SampleRange::add(const SampleRange& other)
{
    usedBits |= other.usedBits;
    fromBytes = fromBytes && other.fromBytes;
}

int SampleRange::depth() const
{
    const bool shiftedUp = usedBits % 4 == 0;
    const int width = std::bit_width(usedBits);
    return fromBytes || shiftedUp ? 16 : std::max(8, width + (width % 2));
}

SampleDepth settleSampleDepth(const QStringList& paths, const Job& job)
{
    constexpr qsizetype probed = 256;
    QStringList candidates;
    QStringList probes;
    for (const auto& [ending, files] : mayBeUntagged(paths)) {
        candidates += files;
        const qsizetype count = std::min(probed, files.size());
        for (qsizetype probe = 0; probe < count; ++probe) {
            probes.append(files[probe * files.size() / count]);
        }
    }
    if (!rangeOf(probes, {.stop = job.stop}, [](const SampleRange&) { return true; })) {
        return {};
    }
    const int choice = knownDepths().choice;
    SampleDepth depth =
        choice > 0 ? SampleDepth{.bits = choice, .chosen = true} : knownDepthOf(candidates.front());
    if (!depth.chosen) {
        depth.bits = depthOfAll(candidates, job);
    }
    setSampleDepth(candidates, depth);
    return depth;
}

void setSampleDepth(const QStringList& paths, SampleDepth depth)
{
    const std::scoped_lock lock(knownDepths().mutex);
    for (const QString& path : paths) {
        knownDepths().byPath.insert(keyOf(path), depth);
    }
}

void chooseSampleDepth(int bits)
{
    knownDepths().choice = bits;
}

int sampleDepthOf(const QString& path)
{
    const int bits = knownDepthOf(path).bits;
    return bits > 0 ? bits : knownDepths().choice.load();
}

} // namespace apn

#include "core/runs/run_cache.h"

#include "core/files/file_io.h"
#include "core/runs/scoring.h"

#include <QCryptographicHash>
#include <QDir>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qsizetype hashDigits = 16;

bool isOrphanOf(const QString& run, const std::string& listing)
{
    try {
        const RunInfo info = readRunInfo(run);
        return info.listingHash == listing && !QFileInfo::exists(info.source);
    } catch (const Error&) {
        return false; // another dataset's trouble
    }
}

} // namespace

QString cachedRunPath(const QString& cacheFolder, const Dataset& dataset, const std::string& modelHash)
{
    const QDir folder(cacheFolder);
    if (!folder.mkpath(u"."_s)) {
        throw fileError(cacheFolder, u"the folder for cached runs cannot be made"_s,
                        u"Set XDG_CACHE_HOME to a folder that you can write to."_s);
    }
    const QString model = QString::fromStdString(modelHash).left(hashDigits);
    const QByteArray place = QCryptographicHash::hash(QFileInfo(dataset.source).absoluteFilePath().toUtf8(),
                                                      QCryptographicHash::Sha256);
    QString path =
        folder.filePath(u"%1-%2.apnrun"_s.arg(model, QString::fromLatin1(place.toHex().left(hashDigits))));
    if (QFileInfo::exists(path)) {
        return path;
    }
    const std::string listing = listingHash(dataset);
    for (const QFileInfo& run : folder.entryInfoList({model + u"-*.apnrun"}, QDir::Files)) {
        if (isOrphanOf(run.filePath(), listing) && QFile::rename(run.filePath(), path)) {
            // It may be the run of other images with the same names. Then only its file is of use, and it
            // must not be refused as another dataset's.
            RunFile adopted(path, RunFile::Mode::Write);
            RunInfo info = adopted.info().value_or(RunInfo());
            info.source = dataset.source;
            adopted.update(info, {}, {});
            break;
        }
    }
    return path;
}

} // namespace apn

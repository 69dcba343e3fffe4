#include "core/datasets/archive_cache.h"

#include "core/datasets/unpacking.h"
#include "core/files/file_io.h"
#include "core/files/file_lock.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QStandardPaths>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace apn {
namespace {

const QRegularExpression& archiveEnding()
{
    static const QRegularExpression ending(uR"(\.(zip|tar(\.(gz|bz2|xz|zst))?|tgz|tbz2?|txz|7z|rar)$)"_s,
                                           QRegularExpression::CaseInsensitiveOption);
    return ending;
}

QString shortHash(const QByteArray& bytes)
{
    return QString::fromLatin1(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).first(8).toHex());
}

} // namespace

bool isArchivePath(const QString& path)
{
    return path.contains(archiveEnding()) && !QFileInfo(path).isDir();
}

QString archiveStem(const QString& path)
{
    const QString stem = QFileInfo(path).fileName().remove(archiveEnding());
    return stem.count(u'.') == stem.size() ? u"archive"_s : stem;
}

QString unpacked(const QString& path, const Job& job, QStringList* passedOver)
{
    if (!isArchivePath(path)) {
        return path;
    }
    if (!QFileInfo(path).isFile()) {
        throw absentError(path);
    }
    // Each archive has one place, so that a changed one replaces what it held before.
    const QString cache =
        QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + u"/apnscope/archives/";
    const QString place = cache + shortHash(QFileInfo(path).canonicalFilePath().toUtf8());
    QString folder = place + u'/' + archiveStem(QFileInfo(path).canonicalFilePath());
    // It is written last, and lists what was passed over.
    const QString receipt = place + u"/.unpacked-" + shortHash(QByteArray::fromStdString(versionOf(path)));
    const auto isUnpacked = [&] { return QFileInfo::exists(receipt) && QFileInfo::exists(folder); };

    FileLock lock(place);
    QDir().mkpath(cache);
    for (auto result = FileLock::Result::Busy; result != FileLock::Result::Held && !isUnpacked();) {
        job.throwIfStopped();
        result = lock.acquire(200ms);
        if (result == FileLock::Result::Unwritable) {
            throw fileError(cache, u"the folder for unpacked archives cannot be written"_s,
                            u"Set XDG_CACHE_HOME to a folder that you can write to."_s);
        }
    }
    if (!isUnpacked()) {
        const auto clear = [&] { QDir(place).removeRecursively(); };
        clear();
        auto unlessWhole = qScopeGuard(clear);
        writeFile(receipt, unpackArchive(path, folder, job).join(u'\n').toUtf8());
        unlessWhole.dismiss();
    }
    if (passedOver != nullptr) {
        *passedOver = QString::fromUtf8(readFile(receipt, qint64{1} << 30)).split(u'\n', Qt::SkipEmptyParts);
    }
    return folder;
}

} // namespace apn

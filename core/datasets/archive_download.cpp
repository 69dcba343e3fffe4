#include "core/datasets/archive_download.h"

#include "core/datasets/unpacking.h"
#include "core/files/file_io.h"
#include "core/files/file_lock.h"
#include "core/files/http.h"

#include <QCryptographicHash>
#include <QDir>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace apn {
namespace {

void fetchRest(const DatasetArchive& archive, QFile& part, const Job& job)
{
    try {
        getRest({.url = archive.url, .patience = 60s}, part,
                {.stage = "Downloading " + archive.name.toStdString(), .total = archive.bytes}, job);
    } catch (const HttpError& error) {
        throw Error(archive.url.toString().toStdString(), "the download failed (" + error.cause() + ")",
                    "Download to the same folder again to resume.");
    }
}

bool hasRightHash(const DatasetArchive& archive, QFile& part, const Job& job)
{
    constexpr qint64 block = qint64{8} << 20;
    QCryptographicHash hash(QCryptographicHash::Md5);
    part.seek(0);
    for (QByteArray bytes = part.read(block); !bytes.isEmpty(); bytes = part.read(block)) {
        hash.addData(bytes);
        job.advance(
            {.stage = "Checking " + archive.name.toStdString(), .done = part.pos(), .total = part.size()});
    }
    return hash.result().toHex() == archive.md5;
}

} // namespace

DatasetArchive cubArchive()
{
    return {.name = u"CUB"_s,
            .url = QUrl(u"https://data.caltech.edu/records/65de6-vp158/files/CUB_200_2011.tgz"_s),
            .bytes = 1'150'585'339,
            .md5 = "97eceeb196236b17998738112f37df78"};
}

QString downloadDataset(const DatasetArchive& archive, const QString& folder, const Job& job)
{
    QString target = QDir(folder).filePath(archive.name);
    if (QFileInfo::exists(target) && !QDir().rmdir(target)) { // which removes only an empty one
        return target;
    }
    QFile part(target + u".tgz.part");
    if (!part.open(QIODevice::ReadWrite | QIODevice::Append | QIODevice::Unbuffered)) {
        throw writeError(part);
    }
    FileLock lock(target);
    if (lock.acquire() == FileLock::Result::Busy) {
        throw fileError(target, u"another process is downloading it"_s);
    }
    fetchRest(archive, part, job);
    if (!hasRightHash(archive, part, job)) {
        part.remove();
        throw fileError(archive.url.toString(),
                        u"the downloaded file does not have the MD5 checksum that its makers publish"_s,
                        u"It was deleted. Download it again."_s);
    }
    job.advance({.stage = "Unpacking " + archive.name.toStdString()});
    const QString unpacking = target + u".tgz.unpacking";
    QDir(unpacking).removeRecursively(); // what an interrupted try left
    unpackArchive(part.fileName(), unpacking, job);
    if (!QDir().rename(unpacking, target)) {
        throw fileError(unpacking, u"the folder cannot be renamed to %1"_s.arg(archive.name));
    }
    part.remove();
    return target;
}

} // namespace apn

#include "core/pipeline/images/image_files.h"

#include "core/pipeline/files/file_io.h"

#include <QDir>
#include <QSet>

using namespace Qt::StringLiterals;

namespace apn {

const QStringList& decodableSuffixes()
{
    static const QStringList suffixes =
        u"jpg jpeg jpe jfif png webp tif tiff bmp gif avif jxl ppm pgm pbm"_s.split(u' ');
    return suffixes;
}

QStringList imagesIn(const QString& folder)
{
    const QDir directory(folder);
    QStringList paths;
    for (const QString& name : directory.entryList(QDir::Files, QDir::Unsorted)) {
        const QString suffix = QFileInfo(name).suffix().toLower();
        if (decodableSuffixes().contains(suffix) || suffix == u"heic" || suffix == u"heif") {
            paths.append(directory.filePath(name));
        }
    }
    paths.sort();
    return paths;
}

QStringList imagesUnder(const QString& folder, const Job& job)
{
    if (!QFileInfo(folder).isDir()) {
        throw fileError(folder, u"there is no such folder"_s);
    }
    QStringList paths;
    QSet<QString> visited;
    for (QStringList pending{folder}; !pending.isEmpty();) {
        job.throwIfStopped();
        const QDir directory(pending.takeFirst());
        const QString identity = directory.canonicalPath();
        if (visited.contains(identity)) {
            continue;
        }
        visited.insert(identity);
        if (!directory.isReadable()) {
            job.onNotice(fileError(directory.path(), u"the folder cannot be read"_s).what());
        }
        paths += imagesIn(directory.path());
        for (const QString& name : directory.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
            pending.append(directory.filePath(name));
        }
    }
    if (paths.isEmpty()) {
        throw fileError(folder, u"the folder holds no images"_s);
    }
    paths.sort();
    return paths;
}

} // namespace apn

#include "core/files/image_files.h"

#include "core/files/file_io.h"

#include <QDir>
#include <QSet>

#include <filesystem>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

struct FolderContent
{
    QStringList images;
    QStringList folders;
    bool readable = false;
};

/// Hidden, or where a system keeps thumbnails, resource forks or deleted files.
bool isClutter(const QString& name)
{
    static const QStringList folders{
        u"@eaDir"_s,    u"__MACOSX"_s, u"$RECYCLE.BIN"_s, u"#recycle"_s, u"System Volume Information"_s,
        u"lost+found"_s};
    return name.startsWith(u'.') || folders.contains(name, Qt::CaseInsensitive);
}

/// QDir would silently leave out broken links and names that are not UTF-8, which must be reported.
FolderContent contentOf(const QString& folder)
{
    const QDir directory(folder);
    std::error_code failure;
    std::filesystem::directory_iterator entry(directory.filesystemPath(), failure);
    FolderContent content;
    for (; entry != std::filesystem::directory_iterator(); entry.increment(failure)) {
        const QString name = QString::fromStdString(entry->path().filename());
        const QString suffix = QFileInfo(name).suffix().toLower();
        if (isClutter(name)) {
            continue;
        }
        const bool image = decodableSuffixes().contains(suffix) || suffix == u"heic" || suffix == u"heif";
        // A link that leads nowhere may stand for a folder.
        if (std::error_code ignored; entry->is_directory(ignored) || (!image && !entry->exists(ignored))) {
            content.folders.append(directory.filePath(name));
        } else if (image) {
            content.images.append(directory.filePath(name));
        }
    }
    content.readable = !failure;
    content.images.sort();
    content.images.removeDuplicates();
    content.folders.sort();
    return content;
}

} // namespace

const QStringList& decodableSuffixes()
{
    static const QStringList suffixes =
        u"jpg jpeg jpe jfif png webp tif tiff bmp gif avif heic heif hif jxl jp2 j2k j2c jpf jpx ppm pgm pbm pnm"_s
            .split(u' ');
    return suffixes;
}

QStringList imagesIn(const QString& folder)
{
    return contentOf(folder).images;
}

QStringList imagesUnder(const QString& folder, const Job& job, QStringList* unreadable)
{
    if (!QFileInfo(folder).isDir()) {
        throw fileError(folder, u"there is no such folder"_s);
    }
    QStringList paths;
    QSet<QString> visited;
    for (QStringList pending{folder}; !pending.isEmpty();) {
        job.throwIfStopped();
        const QString directory = pending.takeFirst();
        const QString identity = QDir(directory).canonicalPath();
        if (!identity.isEmpty() && visited.contains(identity)) {
            continue;
        }
        visited.insert(identity);
        const FolderContent content = contentOf(directory);
        if (!content.readable) {
            job.onNotice((identity.isEmpty() ? absentError(directory)
                                             : fileError(directory, u"the folder cannot be read"_s,
                                                         u"Check its permissions."_s))
                             .what());
            if (unreadable != nullptr) {
                unreadable->append(directory);
            }
        }
        paths += content.images;
        pending += content.folders;
    }
    if (paths.isEmpty()) {
        throw fileError(folder, u"the folder holds no images"_s);
    }
    paths.sort();
    return paths;
}

bool isOutOfReach(const QString& path)
{
    namespace fs = std::filesystem;
    fs::path place = QFileInfo(path).filesystemAbsoluteFilePath();
    std::error_code failure;
    while (fs::symlink_status(place, failure).type() == fs::file_type::not_found &&
           place.has_relative_path()) {
        place = place.parent_path();
    }
    if (!fs::is_directory(place, failure)) {
        return !fs::exists(place, failure);
    }
    // A mount point may hold a marker.
    for (fs::directory_iterator entry(place, failure); entry != fs::directory_iterator();
         entry.increment(failure)) {
        const QString name = QString::fromStdString(entry->path().filename());
        if (!isClutter(name) && (entry->is_directory(failure) ||
                                 decodableSuffixes().contains(QFileInfo(name).suffix().toLower()))) {
            return false;
        }
    }
    return true;
}

} // namespace apn

#include "core/files/image_files.h"

#include "core/files/file_io.h"

#include <QDir>
#include <QSet>

#include <algorithm>
#include <filesystem>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// By their names in the folder.
struct FolderContent
{
    QStringList images;
    QStringList folders;
    QStringList others;
    QStringList clutter;
    bool readable = false;
    bool allPresent = true;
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
FolderContent contentOf(const QString& folder, std::size_t mostEntries = SIZE_MAX)
{
    std::error_code failure;
    std::filesystem::directory_iterator entry(QDir(folder).filesystemPath(), failure);
    FolderContent content;
    for (; entry != std::filesystem::directory_iterator() && mostEntries-- > 0; entry.increment(failure)) {
        const std::string_view path = entry->path().native();
        const QString name = QString::fromUtf8(path.substr(path.rfind('/') + 1));
        const bool image = isImageName(name);
        if (isClutter(name)) {
            content.clutter.append(name);
        } else if (std::error_code broken;
                   entry->is_directory(broken) || (!image && !entry->exists(broken))) {
            content.folders.append(name); // a link that leads nowhere may stand for a folder
        } else {
            (image ? content.images : content.others).append(name);
            content.allPresent = content.allPresent && !broken && !name.contains(QChar::ReplacementCharacter);
        }
    }
    content.readable = !failure;
    content.allPresent = content.allPresent && QFileInfo(folder).isExecutable();
    content.folders.sort();
    return content;
}

/// Names that are not UTF-8 may have become equal.
void sortOnce(QStringList& names)
{
    names.sort();
    names.erase(std::ranges::unique(names).begin(), names.end());
}

void addWithPrefix(QStringList& list, const QString& prefix, const QStringList& names)
{
    for (const QString& name : names) {
        list.append(prefix + name);
    }
}

QStringList pathsFrom(const QString& folder, const QStringList& names)
{
    QStringList paths;
    addWithPrefix(paths, QDir(folder).filePath(u"x"_s).chopped(1), names);
    return paths;
}

} // namespace

const QStringList& decodableSuffixes()
{
    static const QStringList suffixes =
        u"jpg jpeg jpe jfif png webp tif tiff bmp gif avif heic heif hif jxl jp2 j2k j2c jpf jpx ppm pgm pbm pnm"_s
            .split(u' ');
    return suffixes;
}

bool isImageName(QStringView name)
{
    const qsizetype dot = name.lastIndexOf(u'.');
    const QString suffix = dot < 0 ? QString() : name.sliced(dot + 1).toString().toLower();
    return decodableSuffixes().contains(suffix);
}

QStringList imagesIn(const QString& folder)
{
    QStringList names = contentOf(folder).images;
    sortOnce(names);
    return pathsFrom(folder, names);
}

QString soleSubfolder(const QString& folder)
{
    constexpr qsizetype crowd = 1000;
    const FolderContent content = contentOf(folder, crowd);
    const qsizetype files = content.images.size() + content.others.size() + content.clutter.size();
    return content.folders.size() == 1 && files + 1 < crowd ? QDir(folder).filePath(content.folders.front())
                                                            : QString();
}

FolderFiles filesUnder(const QString& folder, const Job& job)
{
    if (!QFileInfo(folder).isDir()) {
        throw fileError(folder, u"there is no such folder"_s);
    }
    FolderFiles files;
    QSet<QString> visited;
    for (QStringList pending{QString()}; !pending.isEmpty();) {
        job.throwIfStopped();
        const QString name = pending.takeFirst();
        const QString directory = name.isEmpty() ? folder : pathsFrom(folder, {name}).front();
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
            files.unreadable.append(directory);
        }
        files.allPresent = files.allPresent && content.allPresent;
        const QString prefix = name.isEmpty() ? name : name + u'/';
        addWithPrefix(files.images, prefix, content.images);
        addWithPrefix(files.others, prefix, content.others);
        addWithPrefix(files.clutter, prefix, content.clutter);
        addWithPrefix(pending, prefix, content.folders);
    }
    for (QStringList* names : {&files.images, &files.others, &files.clutter}) {
        sortOnce(*names);
    }
    return files;
}

QStringList imagesUnder(const QString& folder, const Job& job, QStringList* unreadable)
{
    const FolderFiles files = filesUnder(folder, job);
    if (unreadable != nullptr) {
        *unreadable += files.unreadable;
    }
    if (files.images.isEmpty()) {
        throw fileError(folder, u"the folder holds no images"_s);
    }
    return pathsFrom(folder, files.images);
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

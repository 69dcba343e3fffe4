#include "core/files/file_io.h"

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>

#include <algorithm>
#include <filesystem>
#include <format>
#include <sys/stat.h>

using namespace Qt::StringLiterals;

namespace apn {

Error writeError(const QFileDevice& file)
{
    return fileError(file.fileName(), u"the file cannot be written (%1)"_s.arg(file.errorString()),
                     u"Check that its folder exists, is writable and has room."_s);
}

Error fileError(const QString& path, const QString& cause, const QString& advice)
{
    return {path.toStdString(), cause.toStdString(), advice.toStdString()};
}

Error absentError(const QString& path)
{
    if (path.contains(QChar::ReplacementCharacter)) {
        return fileError(path, u"the name is not UTF-8"_s, u"Rename it, for example with convmv."_s);
    }
    return fileError(path,
                     QFileInfo(path).isSymLink() ? u"the link leads nowhere"_s : u"there is no such file"_s);
}

Error readError(const QFileDevice& file)
{
    return fileError(file.fileName(), u"the file cannot be read (%1)"_s.arg(file.errorString()));
}

void openToRead(QFile& file, qint64 maxBytes)
{
    const QString path = file.fileName();
    const QFileInfo info(path);
    if (!info.exists()) {
        throw absentError(path);
    }
    // Opening a named pipe would wait for ever.
    if (!info.isFile()) {
        throw fileError(path,
                        info.isDir() ? u"this is a folder, not a file"_s : u"this is not a regular file"_s);
    }
    if (info.size() > maxBytes) {
        throw fileError(path, u"the file is larger than the limit of %1 MiB"_s.arg(maxBytes >> 20));
    }
    if (!file.open(QIODevice::ReadOnly)) {
        throw readError(file);
    }
}

QByteArray readFile(const QString& path, qint64 maxBytes)
{
    QFile file(path);
    openToRead(file, maxBytes);
    const QByteArray bytes = file.readAll();
    if (file.error() != QFile::NoError) {
        throw readError(file);
    }
    return bytes;
}

void writeFile(const QString& path, QByteArrayView bytes)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), bytes.size()) != bytes.size() ||
        !file.commit()) {
        throw writeError(file);
    }
}

void requireWritable(const QString& path)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly)) {
        throw writeError(file);
    }
}

void requireNotAmong(const QString& output, const QStringList& inputs)
{
    const auto isOutput = [target = QFileInfo(output).filesystemFilePath()](const QString& input) {
        std::error_code absent;
        return std::filesystem::equivalent(target, QFileInfo(input).filesystemFilePath(), absent);
    };
    if (QFileInfo::exists(output) && std::ranges::any_of(inputs, isOutput)) {
        throw fileError(output, u"the export would replace its own input"_s, u"Give it another name."_s);
    }
}

std::string versionOf(const QString& path)
{
    struct stat file{};
    return stat(QFile::encodeName(path).constData(), &file) == 0
               ? std::format("{} {} {} {}", file.st_ino, file.st_size, file.st_mtim.tv_sec,
                             file.st_mtim.tv_nsec)
               : std::string();
}

} // namespace apn

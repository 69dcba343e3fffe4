#include "ui/exporting/report_folder.h"

#include "core/files/file_io.h"
#include "core/files/fingerprints.h"

#include <QCryptographicHash>
#include <QDir>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// As sha256sum writes it.
QString lineOf(const QByteArray& hash, const QString& name)
{
    return QString::fromLatin1(hash) + u"  " + name;
}

} // namespace

void replaceReport(const QString& folder, const std::map<QString, QByteArray>& files)
{
    constexpr qint64 mostListBytes = 1 << 20;
    const QDir directory(folder);
    if (!directory.mkpath(u"."_s)) {
        throw fileError(folder, u"the folder cannot be made"_s);
    }
    const QString list = directory.filePath(u".apnscope-report"_s);
    const QStringList earlier =
        QFileInfo::exists(list)
            ? QString::fromUtf8(readFile(list, mostListBytes)).split(u'\n', Qt::SkipEmptyParts)
            : QStringList();
    const auto isOurs = [&](const QString& name) {
        const QString path = directory.filePath(name);
        return !QFileInfo(path).isSymLink() &&
               earlier.contains(lineOf(QByteArray::fromStdString(contentHash(path)), name));
    };

    QStringList lines;
    for (const auto& [name, bytes] : files) {
        const QString path = directory.filePath(name);
        if (QFileInfo::exists(path) && !isOurs(name)) {
            throw fileError(
                path,
                u"this file is not from an earlier report, or was changed since, and would be replaced"_s,
                u"Move it, or choose another folder."_s);
        }
        requireWritable(path);
        lines.append(lineOf(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex(), name));
    }
    // Both reports' files are listed meanwhile, so that an interrupted one is still known as ours.
    writeFile(list, (earlier + lines).join(u'\n').toUtf8() + '\n');
    for (const auto& [name, bytes] : files) {
        writeFile(directory.filePath(name), bytes);
    }
    for (const QString& line : earlier) {
        if (const QString name = QFileInfo(line.section(u"  "_s, 1)).fileName();
            !files.contains(name) && isOurs(name)) {
            QFile::remove(directory.filePath(name));
        }
    }
    writeFile(list, lines.join(u'\n').toUtf8() + '\n');
}

} // namespace apn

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

/// A folder, with its list of the files that a report wrote into it.
struct ReportFolder
{
    explicit ReportFolder(const QString& path)
        : directory(path)
        , list(directory.filePath(u".apnscope-report"_s))
    {
        constexpr qint64 mostListBytes = 1 << 20;
        if (!directory.mkpath(u"."_s)) {
            throw fileError(path, u"the folder cannot be made"_s);
        }
        if (QFileInfo::exists(list)) {
            earlier = QString::fromUtf8(readFile(list, mostListBytes)).split(u'\n', Qt::SkipEmptyParts);
        }
    }

    bool isOurs(const QString& name) const
    {
        const QString path = directory.filePath(name);
        return !QFileInfo(path).isSymLink() &&
               earlier.contains(lineOf(QByteArray::fromStdString(contentHash(path)), name));
    }

    void requireReplaceable(const QString& name) const
    {
        const QString path = directory.filePath(name);
        if (QFileInfo::exists(path) && !isOurs(name)) {
            throw fileError(
                path,
                u"this file is not from an earlier report, or was changed since, and would be replaced"_s,
                u"Move it, or choose another folder."_s);
        }
        requireWritable(path);
    }

    QDir directory;
    QString list;
    QStringList earlier;
};

} // namespace

void requireRoomForReport(const QString& folder, const QStringList& patterns)
{
    const ReportFolder target(folder);
    requireWritable(target.list);
    for (const QString& name : target.directory.entryList(patterns)) {
        target.requireReplaceable(name);
    }
}

void replaceReport(const QString& folder, const std::map<QString, QByteArray>& files)
{
    const ReportFolder target(folder);
    QStringList lines;
    for (const auto& [name, bytes] : files) {
        target.requireReplaceable(name);
        lines.append(lineOf(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex(), name));
    }
    // Both reports' files are listed meanwhile, so that an interrupted one is still known as ours.
    writeFile(target.list, (target.earlier + lines).join(u'\n').toUtf8() + '\n');
    for (const auto& [name, bytes] : files) {
        writeFile(target.directory.filePath(name), bytes);
    }
    for (const QString& line : target.earlier) {
        if (const QString name = QFileInfo(line.section(u"  "_s, 1)).fileName();
            !files.contains(name) && target.isOurs(name)) {
            QFile::remove(target.directory.filePath(name));
        }
    }
    writeFile(target.list, lines.join(u'\n').toUtf8() + '\n');
}

} // namespace apn

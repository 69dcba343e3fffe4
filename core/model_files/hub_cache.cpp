#include "core/model_files/hub_cache.h"

#include "core/files/file_io.h"
#include "core/weights/safetensors.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

QString environmentPath(const char* variable, const QString& fallback)
{
    const QString path = qEnvironmentVariable(variable);
    if (path.isEmpty()) {
        return fallback;
    }
    return path.startsWith(u"~/") ? QDir::homePath() + path.sliced(1) : path;
}

QString hubHome()
{
    const QString caches = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation);
    return environmentPath("HF_HOME", caches + u"/huggingface");
}

QDir repositoryFolder(const std::string& name, const QString& under = {})
{
    return environmentPath("HF_HUB_CACHE", hubHome() + u"/hub") + under + u"/models--" +
           QString::fromStdString(name).replace(u'/', u"--"_s);
}

bool hasForm(const std::string& text, const QString& pattern)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern))
        .match(QString::fromStdString(text))
        .hasMatch();
}

void makeFolderOf(const QString& path)
{
    const QString folder = QFileInfo(path).path();
    if (!QDir().mkpath(folder)) {
        throw fileError(folder, u"the cache folder cannot be made"_s,
                        u"Set HF_HOME to a folder that you can write to."_s);
    }
}

} // namespace

bool isHubName(const std::string& name)
{
    return hasForm(name, uR"(\w[\w.-]*/\w[\w.-]*)"_s);
}

bool isWellFormed(const HubFile& file)
{
    return isHubName(file.name) && hasForm(file.revision, u"[0-9a-f]{40}"_s) &&
           hasForm(file.sha256, u"[0-9a-f]{64}"_s) && file.bytes > 0 && file.bytes <= maxWeightsBytes;
}

bool matches(QByteArrayView bytes, const HubFile& file)
{
    return bytes.size() == file.bytes &&
           QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().toStdString() == file.sha256;
}

QString cachePath(const HubFile& file)
{
    return repositoryFolder(file.name).filePath(u"blobs/" + QString::fromStdString(file.sha256));
}

QString snapshotPath(const HubFile& file, const QString& name)
{
    return repositoryFolder(file.name).filePath(u"snapshots/%1/%2"_s.arg(file.revision, name));
}

QString absenceMark(const HubFile& file, const QString& name)
{
    return repositoryFolder(file.name).filePath(u".no_exist/%1/%2"_s.arg(file.revision, name));
}

QString makeLockPath(const HubFile& file)
{
    const QString path =
        repositoryFolder(file.name, u"/.locks"_s).filePath(QString::fromStdString(file.sha256));
    makeFolderOf(cachePath(file));
    makeFolderOf(path);
    return path;
}

QString storedTokenPath()
{
    return environmentPath("HF_TOKEN_PATH", hubHome() + u"/token");
}

std::optional<HubFile> cachedHubFile(const std::string& name)
{
    const QDir repository = repositoryFolder(name);
    QFile reference(repository.filePath(u"refs/main"_s));
    if (!reference.open(QIODevice::ReadOnly)) {
        return std::nullopt;
    }
    const std::string revision = reference.readLine().trimmed().toStdString();
    const QFileInfo blob(QFileInfo(snapshotPath({.name = name, .revision = revision}, u"model.safetensors"_s))
                             .symLinkTarget());
    const HubFile file{
        .name = name, .revision = revision, .sha256 = blob.fileName().toStdString(), .bytes = blob.size()};
    return isWellFormed(file) ? std::optional(file) : std::nullopt;
}

void storeInCache(const HubFile& file, QByteArrayView bytes)
{
    const QString blob = cachePath(file);
    makeFolderOf(blob);
    writeFile(blob, bytes);

    const QDir repository = repositoryFolder(file.name);
    const QString snapshot = snapshotPath(file, u"model.safetensors"_s);
    makeFolderOf(snapshot);
    // Models find their blob by its hash, so they work where the link exists already or cannot be made.
    QFile::link(u"../../blobs/" + QString::fromStdString(file.sha256), snapshot);

    if (const QString reference = repository.filePath(u"refs/main"_s); !QFile::exists(reference)) {
        makeFolderOf(reference);
        writeFile(reference, file.revision);
    }
}

} // namespace apn

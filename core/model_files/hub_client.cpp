#include "core/model_files/hub_client.h"

#include "core/files/file_io.h"
#include "core/files/file_lock.h"
#include "core/files/http.h"
#include "core/model_files/hub_cache.h"
#include "core/weights/safetensors.h"

#include <QDir>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace apn {
namespace {

QString endpoint()
{
    const QString given = qEnvironmentVariable("HF_ENDPOINT");
    return given.isEmpty() ? u"https://huggingface.co"_s : given.chopped(given.endsWith(u'/') ? 1 : 0);
}

QUrl fileUrl(const std::string& name, const std::string& revision,
             const QString& file = u"model.safetensors"_s)
{
    return endpoint() + QString::fromStdString("/" + name + "/resolve/" + revision + "/") + file;
}

bool isOn(const char* variable)
{
    static const QStringList yes{u"1"_s, u"on"_s, u"yes"_s, u"true"_s};
    return yes.contains(qEnvironmentVariable(variable), Qt::CaseInsensitive);
}

/// Only the hub's own pages of files get it, as a renamed repository's are. The stores that it redirects to
/// do not, even on its host.
QByteArray tokenFor(const QUrl& url)
{
    const QUrl hub(endpoint());
    const bool onHub = url.matches(hub, QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment) &&
                       (url.path().contains(u"/resolve/") || url.path().contains(u"/api/resolve-cache/"));
    if (!onHub || !hub.userInfo().isEmpty() || isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
        return {};
    }
    QByteArray token = qgetenv("HF_TOKEN").trimmed();
    token = token.isEmpty() ? qgetenv("HUGGING_FACE_HUB_TOKEN").trimmed() : token;
    if (QFile stored(storedTokenPath()); token.isEmpty() && stored.open(QIODevice::ReadOnly)) {
        token = stored.read(8192).trimmed();
    }
    return token.removeIf([](char letter) { return letter <= ' '; });
}

/// Calls `get` with the request, and says what to do if the hub wants a token.
auto fromHub(const QUrl& url, const auto& get)
{
    if (isOn("HF_HUB_OFFLINE")) {
        throw HttpError("HF_HUB_OFFLINE is set");
    }
    const std::chrono::seconds patience(qEnvironmentVariableIntValue("HF_HUB_DOWNLOAD_TIMEOUT"));
    try {
        return get(HttpRequest{.url = url, .patience = std::max(30s, patience), .tokenFor = tokenFor});
    } catch (const HttpError& error) {
        if (error.status() != 401 && error.status() != 403) {
            throw;
        }
        throw HttpError(error.cause() + (tokenFor(url).isEmpty()
                                             ? "; a private or gated model needs HF_TOKEN, or hf auth login"
                                             : "; your token has expired, or gives no access to this model"),
                        error.status());
    }
}

} // namespace

QUrl downloadUrl(const HubFile& file)
{
    return fileUrl(file.name, file.revision);
}

HubFile lookUpOnHub(const std::string& name, bool persists, const Job& job)
{
    const HttpReply reply = fromHub(fileUrl(name, "main"), [&](HttpRequest request) {
        request.retries = persists ? request.retries : 0;
        return getHeaders(request, "x-repo-commit", job);
    });
    // The hub answers for a large file with a redirect, whose X-Linked headers describe the file itself.
    const auto header = [&](const char* linked, const char* direct) {
        return reply.headers.value(linked, reply.headers.value(direct));
    };
    HubFile file{.name = name,
                 .revision = reply.headers.value("x-repo-commit").toStdString(),
                 .sha256 = header("x-linked-etag", "etag").replace("W/", "").replace('"', "").toStdString(),
                 .bytes = header("x-linked-size", "content-length").toLongLong()};
    if (!isWellFormed(file)) {
        throw HttpError("the hub gave no usable revision, hash and size for it");
    }
    return file;
}

QByteArray downloadFromHub(const HubFile& file, const Job& job)
{
    return fromHub(downloadUrl(file), [&](const HttpRequest& request) {
        const Progress progress{.stage = "Downloading " + file.name, .total = file.bytes};
        // The tasks of an array job all want it at once.
        FileLock lock(makeLockPath(file));
        while (lock.acquire(100ms) == FileLock::Result::Busy) {
            job.advance(progress);
        }
        if (QFileInfo(cachePath(file)).size() == file.bytes) {
            if (QByteArray bytes = readFile(cachePath(file), maxWeightsBytes); matches(bytes, file)) {
                return bytes;
            }
        }
        QFile part(cachePath(file) + u".incomplete");
        // What an earlier try left may be damaged, so that gets a second try from the start.
        for (bool resumed = true; resumed;) {
            if (!part.open(QIODevice::ReadWrite | QIODevice::Append | QIODevice::Unbuffered)) {
                throw writeError(part);
            }
            resumed = part.size() > 0;
            getRest(request, part, progress, job);
            part.seek(0);
            if (QByteArray bytes = part.readAll(); matches(bytes, file)) {
                storeInCache(file, bytes);
                part.remove();
                return bytes;
            }
            part.remove();
        }
        throw HttpError("the downloaded file does not have the expected SHA-256");
    });
}

QByteArray configOnHub(const HubFile& file, const QString& name, const Job& job)
{
    // Both outcomes are kept, so that the next time needs no network.
    const QString cached = snapshotPath(file, name);
    const QString absent = absenceMark(file, name);
    if (QFileInfo::exists(cached) || QFileInfo::exists(absent)) {
        return QFileInfo::exists(cached) ? readFile(cached, mostConfigBytes) : QByteArray();
    }
    QByteArray bytes;
    try {
        bytes = fromHub(fileUrl(file.name, file.revision, name), [&](const HttpRequest& request) {
            return getSmallFile(request, mostConfigBytes, job);
        });
    } catch (const HttpError& error) {
        if (error.status() != 404) {
            throw;
        }
    }
    const QString& kept = bytes.isEmpty() ? absent : cached;
    if (QDir().mkpath(QFileInfo(kept).path()) && QFileInfo(QFileInfo(kept).path()).isWritable()) {
        writeFile(kept, bytes);
    }
    return bytes;
}

} // namespace apn

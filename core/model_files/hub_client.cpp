#include "core/model_files/hub_client.h"

#include "core/base/error.h"
#include "core/files/http.h"
#include "core/model_files/hub_cache.h"

#include <QNetworkAccessManager>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

QUrl fileUrl(const std::string& name, const std::string& revision,
             const QString& file = u"model.safetensors"_s)
{
    QString endpoint = qEnvironmentVariable("HF_ENDPOINT");
    if (endpoint.isEmpty()) {
        endpoint = u"https://huggingface.co"_s;
    } else if (endpoint.endsWith(u'/')) {
        endpoint.chop(1);
    }
    return endpoint + QString::fromStdString("/" + name + "/resolve/" + revision + "/") + file;
}

QNetworkRequest requestFor(const QUrl& url)
{
    static const QStringList yes{u"1"_s, u"on"_s, u"yes"_s, u"true"_s};
    if (yes.contains(qEnvironmentVariable("HF_HUB_OFFLINE"), Qt::CaseInsensitive)) {
        throw Error({}, "HF_HUB_OFFLINE is set");
    }
    constexpr int patienceSeconds = 30;
    return fileRequest(url, std::chrono::seconds(std::max(
                                patienceSeconds, qEnvironmentVariableIntValue("HF_HUB_DOWNLOAD_TIMEOUT"))));
}

/// The hub answers for a large file with a redirect, whose X-Linked headers describe the file itself.
QByteArray fileHeader(const QNetworkReply& reply, const char* linked, const char* direct)
{
    return reply.rawHeader(reply.hasRawHeader(linked) ? linked : direct);
}

} // namespace

QUrl downloadUrl(const HubFile& file)
{
    return fileUrl(file.name, file.revision);
}

HubFile lookUpOnHub(const std::string& name, const Job& job)
{
    QNetworkRequest request = requestFor(fileUrl(name, "main"));
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    QNetworkAccessManager network;
    QNetworkReply& reply = *network.head(request);
    await(reply, job);
    requireSuccess(reply);
    HubFile file{
        .name = name,
        .revision = reply.rawHeader("X-Repo-Commit").toStdString(),
        .sha256 = fileHeader(reply, "X-Linked-Etag", "ETag").replace("W/", "").replace('"', "").toStdString(),
        .bytes = fileHeader(reply, "X-Linked-Size", "Content-Length").toLongLong()};
    if (!isWellFormed(file)) {
        throw Error({}, "the hub gave no usable revision, hash and size for it; it may have been renamed");
    }
    return file;
}

QByteArray downloadFromHub(const HubFile& file, const Job& job)
{
    const QNetworkRequest request = requestFor(downloadUrl(file));
    Progress progress{.stage = "Downloading " + file.name, .total = file.bytes};
    job.advance(progress);

    QByteArray bytes;
    QNetworkAccessManager network;
    QNetworkReply& reply = *network.get(request);
    QObject::connect(&reply, &QNetworkReply::readyRead, &reply, [&] {
        bytes += reply.readAll();
        if (bytes.size() > file.bytes) {
            reply.abort();
            return;
        }
        progress.done = bytes.size();
        job.onProgress(progress);
    });
    await(reply, job);
    if (bytes.size() <= file.bytes) {
        requireSuccess(reply);
    }
    if (!matches(bytes, file)) {
        throw Error({}, "the downloaded file does not have the expected SHA-256");
    }
    return bytes;
}

QByteArray downloadConfig(const HubFile& file, const QString& name, const Job& job)
{
    constexpr int notFound = 404;
    QNetworkAccessManager network;
    QNetworkReply& reply = *network.get(requestFor(fileUrl(file.name, file.revision, name)));
    QObject::connect(&reply, &QNetworkReply::readyRead, &reply, [&] {
        if (reply.bytesAvailable() > mostConfigBytes) {
            reply.abort();
        }
    });
    await(reply, job);
    if (statusOf(reply) == notFound) {
        return {};
    }
    requireSuccess(reply);
    return reply.readAll();
}

} // namespace apn

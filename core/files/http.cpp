#include "core/files/http.h"

#include "core/base/error.h"

#include <QEventLoop>

namespace apn {

QNetworkRequest fileRequest(const QUrl& url, std::chrono::seconds patience)
{
    QNetworkRequest request(url);
    request.setTransferTimeout(patience);
    // A compressed reply would not have the file's length.
    request.setRawHeader("Accept-Encoding", "identity");
    return request;
}

int statusOf(const QNetworkReply& reply)
{
    return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

void await(QNetworkReply& reply, const Job& job)
{
    QEventLoop loop;
    QObject::connect(&reply, &QNetworkReply::finished, &loop, &QEventLoop::quit);
    const std::stop_callback onStop(job.stop, [&reply] {
        QMetaObject::invokeMethod(&reply, &QNetworkReply::abort, Qt::QueuedConnection);
    });
    if (!reply.isFinished()) {
        loop.exec();
    }
    job.throwIfStopped();
}

void requireSuccess(const QNetworkReply& reply)
{
    constexpr int firstFailure = 400;
    if (const int status = statusOf(reply); status >= firstFailure) {
        throw Error({}, reply.url().host().toStdString() + " answered with status " + std::to_string(status));
    }
    if (reply.error() != QNetworkReply::NoError) {
        throw Error({}, reply.errorString().toStdString());
    }
}

} // namespace apn

#pragma once

#include "core/base/error.h"
#include "core/files/http_exchange.h"

class QFile;

// Requests that follow redirects, and try again after a failure that may pass. They block, on any thread.

namespace apn {

/// The server or the way to it has failed. It has a cause and no file.
class HttpError : public Error
{
public:
    explicit HttpError(std::string cause, int status = 0)
        : Error({}, std::move(cause))
        , m_status(status)
    {
    }

    /// 0 if the server gave none.
    int status() const { return m_status; }

private:
    int m_status;
};

struct HttpRequest
{
    QUrl url;
    std::chrono::seconds patience{}; ///< with a silent server
    int retries = 5;                 ///< in a row that bring no new byte
    /// It is asked for each address that a redirect leads to, and gives nothing for a stranger's.
    std::function<QByteArray(const QUrl&)> tokenFor = [](const QUrl&) { return QByteArray(); };
};

/// The headers of the first reply on the way that has the header `wanted`, or else of the last.
HttpReply getHeaders(const HttpRequest& request, const QByteArray& wanted, const Job& job);

QByteArray getSmallFile(const HttpRequest& request, qint64 mostBytes, const Job& job);

/// Appends to `part` until it has `progress.total` bytes, or more if the server sends more. The caller checks
/// the content. Throws HttpError, or Error if the file cannot be written.
void getRest(const HttpRequest& request, QFile& part, Progress progress, const Job& job);

} // namespace apn

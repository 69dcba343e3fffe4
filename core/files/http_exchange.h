#pragma once

#include "core/base/job.h"

#include <QHash>
#include <QUrl>

#include <chrono>

namespace apn {

struct HttpReply
{
    int status = 0;
    QHash<QByteArray, QByteArray> headers; ///< by their names in lower case
    std::chrono::seconds retryAfter{};
    /// Why the exchange broke off; empty if it did not. It never holds an address, which may have a password.
    std::string failure;
    bool unreachable = false; ///< no connection was made
    bool hopeless = false;    ///< the failure would only come again, as with a bad certificate
};

/// One request and its reply, with no redirect and no second try.
struct HttpExchange
{
    QUrl url;
    QByteArray token;
    qint64 firstByte = 0;
    std::chrono::seconds patience{}; ///< it gives up after this long a silence
    /// Takes the body of a reply with status 200 or 206, piece by piece, or ends the exchange by returning
    /// false. Without it, only the headers are asked for.
    std::function<bool(int status, QByteArrayView bytes)> take;
};

/// Blocks, on any thread. It follows HTTPS_PROXY, NO_PROXY and their like, and SSL_CERT_FILE. Throws
/// Cancelled, or what `take` throws.
HttpReply exchange(const HttpExchange& request, const Job& job);

} // namespace apn

#include "core/files/http_exchange.h"

#include "core/base/error.h"

#include <curl/curl.h>

#include <memory>

namespace apn {
namespace {

using Curl = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;

int statusOf(CURL* curl)
{
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return static_cast<int>(status);
}

struct Receiver
{
    CURL* curl = nullptr;
    const HttpExchange* request = nullptr;
    std::exception_ptr thrown; ///< it must not pass through libcurl

    static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* self)
    {
        Receiver& receiver = *static_cast<Receiver*>(self);
        const int status = statusOf(receiver.curl);
        try {
            const bool wanted = (status == 200 || status == 206) &&
                                receiver.request->take(status, {bytes, static_cast<qsizetype>(count)});
            return wanted ? count : CURL_WRITEFUNC_ERROR;
        } catch (...) {
            receiver.thrown = std::current_exception();
            return CURL_WRITEFUNC_ERROR;
        }
    }
};

void trustCertificates(CURL* curl)
{
    // As in Python, SSL_CERT_FILE replaces all others. libcurl's own are Mozilla's, without a company's.
    const QByteArray file = qgetenv("SSL_CERT_FILE");
    const QByteArray folder = qEnvironmentVariable("SSL_CERT_DIR", QStringLiteral("/etc/ssl/certs")).toUtf8();
    for (const CURLoption option : file.isEmpty() ? std::array{CURLOPT_CAPATH, CURLOPT_PROXY_CAPATH}
                                                  : std::array{CURLOPT_CAINFO, CURLOPT_PROXY_CAINFO}) {
        curl_easy_setopt(curl, option, (file.isEmpty() ? folder : file).constData());
    }
}

/// Unlike curl_easy_perform(), it ends as soon as the job is stopped.
CURLcode perform(CURL* curl, const Job& job)
{
    const std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi(curl_multi_init(), curl_multi_cleanup);
    curl_multi_add_handle(multi.get(), curl);
    const std::stop_callback onStop(job.stop, [&] { curl_multi_wakeup(multi.get()); });
    int running = 1;
    while (curl_multi_perform(multi.get(), &running) == CURLM_OK && running > 0 &&
           !job.stop.stop_requested()) {
        curl_multi_poll(multi.get(), nullptr, 0, 1000, nullptr);
    }
    const CURLMsg* message = curl_multi_info_read(multi.get(), &running);
    const CURLcode result = message != nullptr ? message->data.result : CURLE_FAILED_INIT;
    curl_multi_remove_handle(multi.get(), curl);
    return result;
}

HttpReply replyOf(CURL* curl, CURLcode result)
{
    HttpReply reply{.status = statusOf(curl)};
    for (curl_header* header = curl_easy_nextheader(curl, CURLH_HEADER, -1, nullptr); header != nullptr;
         header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) {
        reply.headers.insert(QByteArray(header->name).toLower(), header->value);
    }
    curl_off_t wait = 0;
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &wait);
    reply.retryAfter = std::chrono::seconds(wait);
    if (result == CURLE_OK || result == CURLE_WRITE_ERROR) {
        return reply;
    }
    constexpr std::array passing{
        CURLE_OPERATION_TIMEDOUT, CURLE_PARTIAL_FILE,      CURLE_GOT_NOTHING, CURLE_RECV_ERROR,
        CURLE_SEND_ERROR,         CURLE_SSL_CONNECT_ERROR, CURLE_HTTP2,       CURLE_HTTP2_STREAM};
    curl_off_t connected = 0;
    long proxyStatus = 0;
    curl_easy_getinfo(curl, CURLINFO_CONNECT_TIME_T, &connected);
    curl_easy_getinfo(curl, CURLINFO_HTTP_CONNECTCODE, &proxyStatus);
    reply.failure = curl_easy_strerror(result);
    if (proxyStatus >= 400) {
        reply.failure = "the proxy answered with status " + std::to_string(proxyStatus);
    } else if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE) {
        reply.failure += "; SSL_CERT_FILE must name the certificates to trust";
    }
    reply.unreachable = result == CURLE_COULDNT_RESOLVE_HOST || result == CURLE_COULDNT_RESOLVE_PROXY ||
                        result == CURLE_COULDNT_CONNECT ||
                        (result == CURLE_OPERATION_TIMEDOUT && connected == 0);
    reply.hopeless = proxyStatus >= 400 || (!reply.unreachable && std::ranges::count(passing, result) == 0);
    return reply;
}

} // namespace

HttpReply exchange(const HttpExchange& request, const Job& job)
{
    const Curl handle(curl_easy_init(), curl_easy_cleanup);
    CURL* curl = handle.get();
    if (curl == nullptr) {
        throw Error({}, "libcurl cannot start");
    }
    Receiver receiver{.curl = curl, .request = &request};
    curl_easy_setopt(curl, CURLOPT_URL, request.url.toEncoded().constData());
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "apnscope");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L); // a stop does not wait for the name's lookup
    curl_easy_setopt(curl, CURLOPT_NOBODY, request.take ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, long{request.patience.count()});
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, long{request.patience.count()});
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 1L << 20);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Receiver::receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &receiver);
    if (request.firstByte > 0) {
        curl_easy_setopt(curl, CURLOPT_RANGE, (std::to_string(request.firstByte) + "-").c_str());
    }
    if (!request.token.isEmpty()) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request.token.constData());
    }
    trustCertificates(curl);
    const CURLcode result = perform(curl, job);
    if (receiver.thrown) {
        std::rethrow_exception(receiver.thrown);
    }
    job.throwIfStopped();
    return replyOf(curl, result);
}

} // namespace apn

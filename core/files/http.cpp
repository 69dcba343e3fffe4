#include "core/files/http.h"

#include "core/files/file_io.h"

#include <QFile>
#include <QRegularExpression>

#include <condition_variable>
#include <format>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace apn {
namespace {

/// Goes from `request.url` to the reply that is no redirect, or that has the header `wanted`.
HttpReply following(const HttpRequest& request, HttpExchange& step, const QByteArray& wanted, const Job& job)
{
    constexpr int mostRedirects = 20;
    step.url = request.url;
    step.patience = request.patience;
    for (int redirects = 0; redirects <= mostRedirects; ++redirects) {
        step.token = request.tokenFor(step.url);
        HttpReply reply = exchange(step, job);
        if (reply.status == 401 && !std::exchange(step.token, {}).isEmpty()) {
            reply = exchange(step, job); // a token that has expired must not bar a public file
        }
        if (reply.status / 100 != 3 || !reply.headers.contains("location") ||
            reply.headers.contains(wanted)) {
            return reply;
        }
        const QUrl next = step.url.resolved(QUrl::fromEncoded(reply.headers.value("location")));
        if (step.url.scheme() == u"https" && next.scheme() != u"https") {
            throw HttpError(step.url.host().toStdString() + " redirects to an address without encryption");
        }
        step.url = next;
    }
    throw HttpError("the redirects do not end");
}

/// huggingface.co gives the seconds until its limit ends in a header of its own.
std::chrono::seconds waitAskedBy(const HttpReply& reply)
{
    static const QRegularExpression exhausted(uR"(;\s*r=0\s*;\s*t=(\d{1,9}))"_s);
    const int seconds =
        exhausted.match(QString::fromLatin1(reply.headers.value("ratelimit"))).captured(1).toInt();
    return std::max(reply.retryAfter, std::chrono::seconds(seconds));
}

void pause(std::chrono::seconds time, const Job& job)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, job.stop, time, [] { return false; });
    job.throwIfStopped();
}

struct Attempt
{
    HttpReply reply;
    QUrl from;
    bool gained = false; ///< it brought bytes that will be kept, and had not come before
};

HttpReply persisting(const HttpRequest& request, const std::function<Attempt()>& attempt, const Job& job)
{
    constexpr std::array busy{408, 429, 500, 502, 503, 504};
    constexpr auto longestBackOff = 8s;
    constexpr auto longestWait = 310s; // the hub counts requests over five minutes
    bool answered = false;
    for (int failures = 0;; ++failures) {
        auto [reply, from, gained] = attempt();
        if (reply.failure.empty() && reply.status < 400) {
            return reply;
        }
        const std::string host = from.host().toStdString();
        const std::string cause = reply.status >= 400
                                      ? std::format("{} answered with status {}", host, reply.status)
                                      : std::format("{}: {}", host, reply.failure);
        failures = gained ? 0 : failures;
        answered = answered || !reply.unreachable; // without a network, the user is told at once
        const bool mayPass =
            reply.status >= 400 ? std::ranges::count(busy, reply.status) > 0 : !reply.hopeless;
        if (!answered || !mayPass || failures >= request.retries) {
            throw HttpError(cause, reply.status);
        }
        const bool asked = reply.headers.contains("retry-after") || waitAskedBy(reply) > 0s;
        const auto wait = asked ? waitAskedBy(reply) : std::min(1s * (1 << failures), longestBackOff);
        if (wait > longestWait) {
            throw HttpError(std::format("{}, and asks for a wait of {} s", cause, wait.count()),
                            reply.status);
        }
        job.onNotice(std::format("{}. Trying again in {} s.", cause, wait.count()));
        pause(wait, job);
    }
}

} // namespace

HttpReply getHeaders(const HttpRequest& request, const QByteArray& wanted, const Job& job)
{
    HttpExchange step;
    return persisting(
        request, [&] { return Attempt{.reply = following(request, step, wanted, job), .from = step.url}; },
        job);
}

QByteArray getSmallFile(const HttpRequest& request, qint64 mostBytes, const Job& job)
{
    QByteArray body;
    HttpExchange step{.take = [&](int /*status*/, QByteArrayView bytes) {
        if (body.append(bytes).size() > mostBytes) {
            throw HttpError(std::format("{} is larger than the limit of {} MiB",
                                        request.url.fileName().toStdString(), mostBytes >> 20));
        }
        return true;
    }};
    const auto attempt = [&] {
        body.clear();
        return Attempt{.reply = following(request, step, {}, job), .from = step.url};
    };
    persisting(request, attempt, job);
    return body;
}

void getRest(const HttpRequest& request, QFile& part, Progress progress, const Job& job)
{
    bool started = false;
    HttpExchange step{.take = [&](int status, QByteArrayView bytes) {
        // A server that ignores the range starts again from the first byte.
        if (!std::exchange(started, true) && status == 200) {
            part.resize(0);
        }
        if (part.write(bytes.data(), bytes.size()) != bytes.size()) {
            throw writeError(part);
        }
        progress.done = std::min<std::int64_t>(part.size(), progress.total);
        job.onProgress(progress);
        return part.size() <= progress.total;
    }};
    qint64 farthest = progress.done = part.size();
    const auto attempt = [&] {
        started = false;
        step.firstByte = part.size();
        HttpReply reply = following(request, step, {}, job);
        if (part.size() >= progress.total) {
            reply.failure.clear();
        } else if (reply.failure.empty()) {
            reply.failure = "the file ended early";
        }
        const bool gained = part.size() > farthest;
        farthest = std::max(farthest, part.size());
        return Attempt{.reply = std::move(reply), .from = step.url, .gained = gained};
    };
    if (part.size() < progress.total) {
        job.advance(progress);
        persisting(request, attempt, job);
    }
}

} // namespace apn

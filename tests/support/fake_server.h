#pragma once

#include <QSslConfiguration>
#include <QThread>

#include <functional>
#include <mutex>

namespace apn::test {

struct FakeRequest
{
    QByteArray head; ///< its first line and its headers

    QByteArray method() const { return head.split(' ').value(0); }
    QByteArray path() const { return head.split(' ').value(1); }
    /// The byte from which it asks for the file.
    qsizetype start() const;
};

struct FakeReply
{
    QByteArray head = "200 OK"; ///< the status, and any headers on lines of their own
    QByteArray body;
    qsizetype cutAfter = -1; ///< how many bytes are sent before the connection drops; -1 for all
    bool stalls = false;     ///< it stays open after that, and silent
};

/// The part of the file that was asked for.
FakeReply fileReply(const QByteArray& file, const FakeRequest& request);

/// An HTTP server on loopback. It answers on a thread of its own.
class FakeServer
{
public:
    /// With a certificate, it speaks HTTPS.
    explicit FakeServer(std::function<FakeReply(const FakeRequest&)> answer,
                        const QSslConfiguration& tls = {});
    ~FakeServer();
    Q_DISABLE_COPY_MOVE(FakeServer)

    /// Such as "http://127.0.0.1:1234".
    const QByteArray& address() const { return m_address; }
    QList<FakeRequest> requests() const;

private:
    std::function<FakeReply(const FakeRequest&)> m_answer;
    QThread m_thread;
    QByteArray m_address;
    mutable std::mutex m_mutex;
    QList<FakeRequest> m_requests;
};

} // namespace apn::test

#include "tests/support/fake_server.h"

#include <QRegularExpression>
#include <QSslServer>
#include <QTcpSocket>

using namespace Qt::StringLiterals;

namespace apn::test {

qsizetype FakeRequest::start() const
{
    return QRegularExpression(u"bytes=([0-9]+)-"_s).match(QString::fromLatin1(head)).captured(1).toLongLong();
}

FakeReply fileReply(const QByteArray& file, const FakeRequest& request)
{
    return {.head = request.start() > 0 ? "206 Partial Content" : "200 OK",
            .body = file.mid(request.start())};
}

FakeServer::FakeServer(std::function<FakeReply(const FakeRequest&)> answer, const QSslConfiguration& tls)
    : m_answer(std::move(answer))
{
    const bool secure = !tls.localCertificate().isNull();
    QTcpServer* server = secure ? new QSslServer : new QTcpServer;
    if (auto* secured = qobject_cast<QSslServer*>(server)) {
        secured->setSslConfiguration(tls);
    }
    server->listen(QHostAddress::LocalHost);
    m_address =
        (secure ? "https"_ba : "http"_ba) + "://127.0.0.1:" + QByteArray::number(server->serverPort());
    const auto serve = [this](QTcpSocket* socket) {
        if (!socket->peek(socket->bytesAvailable()).contains("\r\n\r\n")) {
            return;
        }
        const std::scoped_lock lock(m_mutex);
        m_requests.append({.head = socket->readAll()});
        const FakeReply reply = m_answer(m_requests.back());
        socket->write("HTTP/1.1 " + QByteArray(reply.head).replace('\n', "\r\n") + "\r\nContent-Length: " +
                      QByteArray::number(reply.body.size()) + "\r\nConnection: close\r\n\r\n" +
                      reply.body.mid(0, m_requests.back().method() == "HEAD" ? 0 : reply.cutAfter));
        if (!reply.stalls) {
            socket->disconnectFromHost();
        }
    };
    QObject::connect(server, &QTcpServer::pendingConnectionAvailable, server, [server, serve] {
        QTcpSocket* socket = server->nextPendingConnection();
        QObject::connect(socket, &QTcpSocket::readyRead, socket, [socket, serve] { serve(socket); });
    });
    server->moveToThread(&m_thread);
    QObject::connect(&m_thread, &QThread::finished, server, &QObject::deleteLater);
    m_thread.start();
}

FakeServer::~FakeServer()
{
    m_thread.quit();
    m_thread.wait();
}

QList<FakeRequest> FakeServer::requests() const
{
    const std::scoped_lock lock(m_mutex);
    return m_requests;
}

} // namespace apn::test

#include "tests/support/fake_hub.h"

#include "core/weights/safetensors.h"
#include "tests/support/toy_model.h"

#include <QCryptographicHash>
#include <QTcpSocket>

#include <format>

namespace apn::test {

FakeHub::FakeHub(const std::string& name, const Weights& weights)
    : m_bytes(serializeSafetensors({.tensors = weights.empty() ? colourBackbone() : weights}))
    , m_file{.name = name,
             .revision = std::string(40, 'a'),
             .sha256 = QCryptographicHash::hash(m_bytes, QCryptographicHash::Sha256).toHex().toStdString(),
             .bytes = m_bytes.size()}
{
    m_server.listen(QHostAddress::LocalHost);
    qputenv("HF_ENDPOINT", "http://127.0.0.1:" + QByteArray::number(m_server.serverPort()));
    qputenv("HF_HOME", m_home.path().toUtf8());
    qunsetenv("HF_HUB_CACHE");
    qunsetenv("HF_HUB_OFFLINE");
    QObject::connect(&m_server, &QTcpServer::newConnection, &m_server, [this] {
        QTcpSocket* socket = m_server.nextPendingConnection();
        QObject::connect(socket, &QTcpSocket::readyRead, socket, [this, socket] { answer(*socket); });
    });
}

void FakeHub::answer(QTcpSocket& socket)
{
    if (!socket.peek(socket.bytesAvailable()).contains("\r\n\r\n")) {
        return;
    }
    const QByteArray path = socket.readAll().split(' ').value(1);
    const auto reply = [&](const std::string& head, qsizetype length) {
        socket.write(
            std::format("HTTP/1.1 {}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", head, length)
                .c_str());
    };
    if (path == "/storage") {
        QByteArray body = m_behaviour == Behaviour::TooManyBytes ? m_bytes + m_bytes : m_bytes;
        if (m_behaviour == Behaviour::WrongBytes) {
            body.back() = 'x';
        }
        reply("200 OK", body.size());
        socket.write(m_behaviour == Behaviour::CutOff || m_behaviour == Behaviour::Stall
                         ? body.first(body.size() / 2)
                         : body);
        if (m_behaviour == Behaviour::Stall) {
            return;
        }
    } else if (path.endsWith("/config.json") && !config.isEmpty()) {
        reply("200 OK", config.size());
        socket.write(config);
    } else if (++m_requests; m_behaviour == Behaviour::NotFound ||
                             !path.startsWith("/" + m_file.name + "/resolve/") ||
                             !path.endsWith(".safetensors")) {
        reply("404 Not Found", 0);
    } else {
        reply(std::format("302 Found\r\nLocation: /storage\r\nX-Repo-Commit: {}\r\nX-Linked-Etag: "
                          "\"{}\"\r\nX-Linked-Size: {}",
                          m_file.revision, m_file.sha256, m_file.bytes),
              0);
    }
    socket.disconnectFromHost();
}

} // namespace apn::test

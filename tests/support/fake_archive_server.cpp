#include "tests/support/fake_archive_server.h"

#include "tests/support/toy_dataset.h"

#include <QCryptographicHash>
#include <QProcess>
#include <QRegularExpression>
#include <QTcpSocket>

using namespace Qt::StringLiterals;

namespace apn::test {

FakeArchiveServer::FakeArchiveServer()
{
    const Scratch scratch;
    QProcess tar;
    tar.start(u"tar"_s,
              {u"-czf"_s, u"-"_s, u"-C"_s, writeToyDataset(scratch), u"CUB_200_2011"_s, u"attributes.txt"_s});
    tar.waitForFinished();
    bytes = tar.readAllStandardOutput();
    server.listen(QHostAddress::LocalHost);
    archive = {.name = u"CUB"_s,
               .url = QUrl(u"http://127.0.0.1:%1/toy.tgz"_s.arg(server.serverPort())),
               .bytes = bytes.size(),
               .md5 = QCryptographicHash::hash(bytes, QCryptographicHash::Md5).toHex()};

    QObject::connect(&server, &QTcpServer::newConnection, &server, [this] {
        QTcpSocket* socket = server.nextPendingConnection();
        QObject::connect(socket, &QTcpSocket::readyRead, socket, [this, socket] {
            if (!socket->peek(socket->bytesAvailable()).contains("\r\n\r\n")) {
                return;
            }
            starts.append(QRegularExpression(u"bytes=([0-9]+)-"_s)
                              .match(QString::fromLatin1(socket->readAll()))
                              .captured(1)
                              .toLongLong());
            const QByteArray body = bytes.mid(honoursRanges ? starts.back() : 0);
            socket->write("HTTP/1.1 "_ba + (honoursRanges ? "206 Partial Content" : "200 OK") +
                          "\r\nContent-Length: " + QByteArray::number(body.size()) +
                          "\r\nConnection: close\r\n\r\n" + body.mid(0, cutAfter));
            socket->disconnectFromHost();
        });
    });
}

} // namespace apn::test

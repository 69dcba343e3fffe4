#include "tests/support/fake_archive_server.h"

#include "tests/support/toy_dataset.h"

#include <QCryptographicHash>
#include <QProcess>

using namespace Qt::StringLiterals;

namespace apn::test {

FakeArchiveServer::FakeArchiveServer()
    : server([this](const FakeRequest& request) {
        FakeReply reply = fileReply(bytes, honoursRanges ? request : FakeRequest());
        reply.cutAfter = cutAfter;
        return cutAfter >= 0 && request.start() > 0 ? FakeReply{.head = "410 Gone"} : reply;
    })
{
    const Scratch scratch;
    QProcess tar;
    tar.start(u"tar"_s,
              {u"-czf"_s, u"-"_s, u"-C"_s, writeToyDataset(scratch), u"CUB_200_2011"_s, u"attributes.txt"_s});
    tar.waitForFinished();
    bytes = tar.readAllStandardOutput();
    qputenv("no_proxy", "127.0.0.1");
    archive = {.name = u"CUB"_s,
               .url = QUrl::fromEncoded(server.address() + "/toy.tgz"),
               .bytes = bytes.size(),
               .md5 = QCryptographicHash::hash(bytes, QCryptographicHash::Md5).toHex()};
}

} // namespace apn::test

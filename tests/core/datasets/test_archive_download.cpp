#include "core/datasets/unpacking.h"
#include "core/layouts/open_dataset.h"
#include "tests/support/fake_archive_server.h"
#include "tests/support/test_main.h"

#include <QDir>
#include <QProcess>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QStringList contentsOf(const Scratch& scratch)
{
    return QDir(scratch.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot);
}

} // namespace

class TestArchiveDownload : public QObject
{
    Q_OBJECT

private slots:
    void goesOnFromWhereItStopped()
    {
        for (const bool honoursRanges : {true, false}) {
            FakeArchiveServer makers;
            const Scratch scratch;
            makers.honoursRanges = honoursRanges;
            makers.cutAfter = 1000;
            VERIFY_CONTAINS(errorOf([&] { downloadDataset(makers.archive, scratch.path(), {}); }),
                            u"again to resume");
            QCOMPARE(contentsOf(scratch), QStringList{u"CUB.tgz.part"_s});

            makers.cutAfter = -1;
            QCOMPARE(openDataset(downloadDataset(makers.archive, scratch.path(), {})).images.size(), 180U);
            QCOMPARE(contentsOf(scratch), QStringList{u"CUB"_s});
            QCOMPARE(makers.server.requests().back().start(), 1000);
            QCOMPARE(makers.server.requests().size(), 3);
            downloadDataset(makers.archive, scratch.path(), {});
            QCOMPARE(makers.server.requests().size(), 3);
        }
    }

    void unpacksNothingWithTheWrongHash()
    {
        FakeArchiveServer makers;
        const Scratch scratch;
        makers.bytes[500] = static_cast<char>(makers.bytes[500] + 1);
        VERIFY_CONTAINS(errorOf([&] { downloadDataset(makers.archive, scratch.path(), {}); }),
                        u"does not have the MD5");
        QCOMPARE(contentsOf(scratch), QStringList());
    }

    void aCancelledUnpackingIsDoneAgainWithoutDownloading()
    {
        const FakeArchiveServer makers;
        const Scratch scratch;
        std::stop_source stop;
        const Job job{.stop = stop.get_token(), .onProgress = [&](const Progress& progress) {
                          if (progress.stage.starts_with("Unpacking")) {
                              stop.request_stop();
                          }
                      }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, downloadDataset(makers.archive, scratch.path(), job));
        QVERIFY(!contentsOf(scratch).contains(u"CUB"));
        downloadDataset(makers.archive, scratch.path(), {});
        QCOMPARE(contentsOf(scratch), QStringList{u"CUB"_s});
        QCOMPARE(makers.server.requests().size(), 1);
    }

    void nothingIsUnpackedOutsideItsFolder()
    {
        const Scratch scratch;
        scratch.write(u"made/plain.txt"_s, "plain");
        QVERIFY(QFile::link(scratch.path(), scratch.path(u"made/link"_s)));
        const auto unpack = [&](const QString& newName) {
            QProcess::execute(u"tar"_s,
                              {u"-cPf"_s, scratch.path(u"a.tar"_s), u"-C"_s, scratch.path(u"made"_s),
                               u"--transform=s|plain|%1|"_s.arg(newName), u"link"_s, u"plain.txt"_s});
            return errorOf([&] { unpackArchive(scratch.path(u"a.tar"_s), scratch.path(u"out"_s), {}); });
        };
        VERIFY_CONTAINS(unpack(u"../escaped"_s), u"could not be unpacked");
        QCOMPARE(unpack(u"link/escaped"_s), QString());
        QCOMPARE(bytesOf(scratch.path(u"out/link/escaped.txt"_s)), "plain");
        QVERIFY(!QFile::exists(scratch.path(u"escaped.txt"_s)));
    }
};

APN_TEST(TestArchiveDownload, QCoreApplication)
#include "test_archive_download.moc"

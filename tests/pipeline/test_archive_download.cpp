#include "core/pipeline/datasets/open_dataset.h"
#include "tests/support/fake_archive_server.h"

#include <QDir>
#include <QTest>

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
                            u"it goes on from where it stopped");
            QCOMPARE(contentsOf(scratch), QStringList{u"CUB.tgz.part"_s});

            makers.cutAfter = -1;
            QCOMPARE(openDataset(downloadDataset(makers.archive, scratch.path(), {})).images.size(), 180U);
            QCOMPARE(contentsOf(scratch), QStringList{u"CUB"_s});
            // Qt may have sent the first request twice.
            QCOMPARE(makers.starts.back(), 1000);
            const QList<qsizetype> starts = makers.starts;
            downloadDataset(makers.archive, scratch.path(), {});
            QCOMPARE(makers.starts, starts);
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
        QCOMPARE(makers.starts.size(), 1);
    }
};

QTEST_GUILESS_MAIN(TestArchiveDownload)
#include "test_archive_download.moc"

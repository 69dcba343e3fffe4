#include "core/datasets/archive_cache.h"
#include "core/datasets/unpacking.h"
#include "core/layouts/described_dataset.h"
#include "tests/core/layouts/listings.h"
#include "tests/support/packing.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"

#include <QDirListing>

#include <filesystem>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QStringList filesAt(const QString& folder)
{
    QStringList names;
    for (const auto& file :
         QDirListing(folder, QDirListing::IteratorFlag::Recursive | QDirListing::IteratorFlag::ExcludeDirs |
                                 QDirListing::IteratorFlag::IncludeHidden)) {
        names.append(file.filePath().sliced(folder.size() + 1));
    }
    names.sort();
    return names;
}

} // namespace

class TestArchives : public QObject
{
    Q_OBJECT

private slots:
    void openAsTheirFoldersDo_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name :
             {"a.zip", "a.tar", "a.v2.tar.gz", "a.tgz", "a.tar.bz2", "a.tar.xz", "a.tar.zst"}) {
            QTest::newRow(name) << name;
        }
    }

    void openAsTheirFoldersDo()
    {
        QFETCH(const QString, name);
        const OwnCache cache;
        const Scratch scratch;
        const QString files =
            u"README.md __MACOSX/w/._1.jpg w/seg_train/seg_train/hühner/1.jpg=hühner:train "
            "w/seg_train/seg_train/鳥/2.jpg=鳥:train w/seg_test/seg_test/鳥/3.jpg=鳥:test"_s;
        touch(scratch, files, u"made/"_s);
        const QString archive = writeArchive(scratch, name, u"made"_s);
        const Dataset dataset = openDataset(archive);
        QCOMPARE(contentsOf(dataset), expectedContents(files));
        QCOMPARE(dataset.source, archive);
        QCOMPARE(dataset.layout, "Class folders, in an archive");
        QCOMPARE(bytesOf(dataset.images.front().path),
                 bytesOf(scratch.path(u"made/" + dataset.images.front().name)));
    }

    void areUnpackedOnceUntilTheyChange()
    {
        const OwnCache cache;
        const Scratch scratch;
        touch(scratch, u"made/owl/1.jpg"_s);
        const QString archive = writeArchive(scratch, u"a.zip"_s, u"made"_s);
        int steps = 0;
        const Job job{.onProgress = [&](const Progress&) { ++steps; }};
        QCOMPARE(unpacked(archive, job), unpacked(archive, job));
        QCOMPARE(steps, 1);
        touch(scratch, u"next/ox/2.jpg next/elk/3.jpg"_s);
        writeArchive(scratch, u"a.zip"_s, u"next"_s);
        QCOMPARE(contentsOf(openDataset(archive)), u"elk/3.jpg=elk:- ox/2.jpg=ox:-"_s.split(u' '));
        QCOMPARE(filesAt(cache.path()).filter(u".jpg").size(), 2);
    }

    void holdTablesAndPublishedLayouts()
    {
        const OwnCache cache;
        const Scratch scratch;
        writeToyDataset(scratch, u"cub/w"_s);
        writeOwnDataset(scratch, u"own/w"_s);
        for (const QString& folder : {u"cub"_s, u"own"_s}) {
            const QString archive = writeArchive(scratch, folder + u".tgz", folder);
            QVERIFY(hasAttributes(archive, {}));
            QCOMPARE(readDescribedDataset(archive, {}, {}).dataset.attributeNames.size(), 3U);
        }
    }

    void nothingLandsOutsideTheFolder()
    {
        const Scratch scratch;
        touch(scratch, u"made/plain.jpg secret.jpg"_s);
        for (const QString& name : {u"a.zip"_s, u"a.tar"_s}) {
            const auto unpack = [&](const QString& newName) {
                writeArchive(scratch, name, u"made"_s, {u"-P"_s, u"-s"_s, u"|.*plain|%1|"_s.arg(newName)});
                return errorOf([&] { unpackArchive(scratch.path(name), scratch.path(u"out/in"_s), {}); });
            };
            VERIFY_CONTAINS(unpack(u"a/../../escaped"_s), u"would lie outside its folder");
            VERIFY_CONTAINS(unpack(uR"(..\\escaped)"_s), u"would lie outside its folder");
            QCOMPARE(unpack(scratch.path(u"escaped"_s)), QString());
        }
        QCOMPARE(filesAt(scratch.path()).filter(u"escaped"),
                 QStringList{u"out/in" + scratch.path(u"escaped.jpg"_s)});
    }

    void onlyLinksToTheirOwnFilesAreKept()
    {
        const OwnCache cache;
        const Scratch scratch;
        touch(scratch, u"made/owl/1.jpg made/ox/2.jpg secret.jpg"_s);
        std::filesystem::create_hard_link(scratch.path(u"made/owl/1.jpg"_s).toStdString(),
                                          scratch.path(u"made/owl/hard.jpg"_s).toStdString());
        QVERIFY(QFile::link(u"../owl/1.jpg"_s, scratch.path(u"made/ox/soft.jpg"_s)));
        QVERIFY(QFile::link(scratch.path(u"secret.jpg"_s), scratch.path(u"made/ox/out.jpg"_s)));
        const Dataset dataset = openDataset(writeArchive(scratch, u"a.tar"_s, u"made"_s));
        QCOMPARE(contentsOf(dataset),
                 u"owl/1.jpg=owl:- owl/hard.jpg=owl:- ox/2.jpg=ox:- ox/soft.jpg=ox:-"_s.split(u' '));
        QCOMPARE(bytesOf(dataset.images.back().path), "made/owl/1.jpg");
        QVERIFY(dataset.passedOver.at(0).starts_with("ox/out.jpg (links that lead to no file"));
    }

    void windowsNamesAreInItsCodePage()
    {
        const OwnCache cache;
        const Scratch scratch;
        touch(scratch, u"made/cafX/1.jpg made/ox/2.jpg"_s);
        const QByteArray bytes =
            bytesOf(writeArchive(scratch, u"a.zip"_s, u"made"_s)).replace("cafX", "caf\x82");
        QCOMPARE(openDataset(scratch.write(u"b.zip"_s, bytes)).classNames,
                 (std::vector<std::string>{"café", "ox"}));
    }

    void theUnpackedSizeHasLimits()
    {
        const Scratch scratch;
        scratch.write(u"made/1.bmp"_s, QByteArray(2 << 20, 'x'));
        scratch.write(u"made/2.bmp"_s, QByteArray(2 << 20, 'x'));
        for (const QString& name : {u"a.zip"_s, u"a.tgz"_s}) {
            const auto unpack =
                [&, archive = writeArchive(scratch, name, u"made"_s)](const UnpackingLimits& limits) {
                    return errorOf([&] { unpackArchive(archive, scratch.path(name + u".out"), {}, limits); });
                };
            VERIFY_CONTAINS(unpack({.bytes = 3 << 20}), u"larger than the limit of 3 MiB");
            QCOMPARE(filesAt(scratch.path(name + u".out")).size(), name == u"a.zip" ? 0 : 1);
            VERIFY_CONTAINS(unpack({.smallBytes = 1 << 20}), u"larger than the limit of");
            VERIFY_CONTAINS(unpack({.entries = 1}), u"more entries than the limit of 1");
            QCOMPARE(unpack({.bytes = 4 << 20}), QString());
        }
    }

    void aFailureLeavesNothingBehind()
    {
        const OwnCache cache;
        const Scratch scratch;
        writeOwnDataset(scratch, u"made"_s);
        for (const QString& name : {u"a.zip"_s, u"a.tgz"_s}) {
            const QByteArray bytes = bytesOf(writeArchive(scratch, name, u"made"_s));
            VERIFY_CONTAINS(
                errorOf([&] { openDataset(scratch.write(u"cut-" + name, bytes.first(bytes.size() / 2))); }),
                u"could not be unpacked");
        }
        const QString locked = writeArchive(scratch, u"locked.zip"_s, u"made"_s,
                                            {u"--options=zip:encryption=zipcrypt"_s, u"--passphrase=x"_s});
        VERIFY_CONTAINS(errorOf([&] { openDataset(locked); }), u"without a password");
        VERIFY_CONTAINS(errorOf([&] { openDataset(scratch.write(u"a.rar"_s, "Rar!")); }),
                        u"unpack it yourself");
        std::stop_source stop;
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 openDataset(scratch.path(u"a.zip"_s),
                                             {.stop = stop.get_token(),
                                              .onProgress = [&](const Progress&) { stop.request_stop(); }}));
        QCOMPARE(filesAt(cache.path()), QStringList());

        touch(scratch, u"text/notes.txt"_s);
        VERIFY_CONTAINS(errorOf([&] { openDataset(writeArchive(scratch, u"text.zip"_s, u"text"_s)); }),
                        u"text.zip: the folder holds no images");
    }
};

APN_TEST(TestArchives, QCoreApplication)
#include "test_archives.moc"

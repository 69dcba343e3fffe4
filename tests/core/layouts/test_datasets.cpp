#include "core/datasets/mat_file.h"
#include "core/layouts/described_dataset.h"
#include "tests/core/layouts/listings.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QFile>

#include <set>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

class TestDatasets : public QObject
{
    Q_OBJECT

private slots:
    void classFoldersJoinTheModelByName()
    {
        const Scratch scratch;
        writeThings(scratch);
        touch(scratch, u"things/loose.jpg things/dodo/deeper/1.JPG"_s);
        const Dataset dataset = openDataset(scratch.path(u"things/"_s));
        QCOMPARE(dataset.classNames,
                 (std::vector<std::string>{"Green Thing", "blue-thing", "dodo", "red_thing"}));
        QCOMPARE(joinClasses(dataset, toyModel()).indices, (std::vector{1, 2, 3, 0}));
        QCOMPARE(summarise(dataset, toyModel()).text(),
                 "Class folders: 11 images. 4 classes: 2 seen by the model, 1 unseen, 1 unknown to it and "
                 "left out of accuracy. Without a label: 1.");
        QVERIFY(summarise(openDataset(writeWalls(scratch)), toyModel()).looksOod());
    }

    void anAmbiguousNameDoesNotJoin()
    {
        Model model = toyModel();
        model.classes.names = {"1.Crane", "2.crane", "Owl"};
        QCOMPARE(joinClasses({.classNames = {"CRANE", "2.crane", "owl"}}, model).indices,
                 (std::vector{3, 1, 2}));
    }

    void aPlainFolderHasNoLabels()
    {
        const Scratch scratch;
        touch(scratch, u"a.png b.jpg notes.txt"_s);
        const DatasetSummary summary = summarise(openDataset(scratch.path()), toyModel());
        QCOMPARE(summary.text(), "A folder of images: 2 images. No labels were found, so there is no "
                                 "accuracy and no reliability diagram.");
        QVERIFY(!summary.looksOod());
    }

    void foldersMayBeSplits()
    {
        const Scratch scratch;
        touch(scratch, u"Train/owl/1.png val/owl/2.png"_s);
        QCOMPARE(contentsOf(openDataset(scratch.path())),
                 u"Train/owl/1.png=owl:train val/owl/2.png=owl:test"_s.split(u' '));
        touch(scratch, u"test/3.png"_s);
        QCOMPARE(contentsOf(openDataset(scratch.path())).mid(1),
                 u"test/3.png=:test val/owl/2.png=owl:test"_s.split(u' '));
        touch(scratch, u"test/owl/4.png"_s);
        QCOMPARE(contentsOf(openDataset(scratch.path())).back(), u"val/owl/2.png=owl:val");
    }

    void aFurtherFolderIsNeitherAClassNorTheTestSplit()
    {
        const Scratch scratch;
        touch(scratch, u"test/owl/1.png train/owl/2.png train_aug/owl/3.png"_s);
        QCOMPARE(contentsOf(openDataset(scratch.path())),
                 u"test/owl/1.png=owl:test train/owl/2.png=owl:train train_aug/owl/3.png=:-"_s.split(u' '));
    }

    void aTableListsImages()
    {
        const Scratch scratch;
        touch(scratch, u"in/a.png in/b.png"_s);
        const QString path =
            scratch.write(u"list.csv"_s,
                          "File Name;Label;Split\n./in/b.png;owl;TEST\nin\\a.png;;\nin/gone.png;owl;train\n");
        const Dataset dataset = openDataset(path);
        QCOMPARE(contentsOf(dataset), u"in/a.png=:- in/b.png=owl:test"_s.split(u' '));
        QCOMPARE(dataset.absent.size(), 1U);
        const QString pasted = scratch.write(u"pasted.csv"_s, "path,label\nin/a.png,Red\u00A0thing");
        QCOMPARE(joinClasses(openDataset(pasted), toyModel()).indices, std::vector{0});
        const auto errorFor = [&](const QByteArray& text) {
            return errorOf([&] { openDataset(scratch.write(u"bad.csv"_s, text)); });
        };
        VERIFY_CONTAINS(errorFor("path\nin/a.png\nin/./a.png"), u"line 3: in/a.png was listed before");
        VERIFY_CONTAINS(errorFor("path,split\nin/a.png,fold1"), u"line 2: the split \"fold1\"");
        VERIFY_CONTAINS(errorFor("path\nc.png"), u"none of the images that it lists is present");
    }

    void awa2NeverIndexesItsSplitIntoAPartialFolder()
    {
        // The toy split is for 180 images, and lists the last 30 as unseen.
        const Scratch scratch;
        writeToyDataset(scratch);
        touch(scratch, u"awa/predicates.txt awa/JPEGImages/killer+whale/5.jpg awa/JPEGImages/ox/179.jpg"_s);
        scratch.write(u"awa/testclasses.txt"_s, "killer+whale\n");
        const QString folder = scratch.path(u"awa"_s);
        const QStringList own = u"killer+whale/5.jpg=killer+whale:test ox/179.jpg=ox:train"_s.split(u' ');
        QCOMPARE(contentsOf(openDataset(folder)), own);

        QVERIFY(QFile::copy(scratch.path(u"toy/att_splits.mat"_s), folder + u"/att_splits.mat"));
        QString notice;
        QCOMPARE(contentsOf(openDataset(
                     folder,
                     {.onNotice = [&](const std::string& text) { notice = QString::fromStdString(text); }})),
                 own);
        VERIFY_CONTAINS(notice, u"the split is for 180 images and 2 are present");

        QByteArray order;
        for (int index = 0; index < 180; ++index) {
            order +=
                (index < 90 ? "/data//killer+whale/" : "/data//ox/") + QByteArray::number(index) + ".jpg\n";
        }
        scratch.write(u"awa/image_order.txt"_s, order);
        QCOMPARE(contentsOf(openDataset(folder)),
                 u"killer+whale/5.jpg=killer+whale:train ox/179.jpg=ox:test"_s.split(u' '));
    }

    void awa2GivesItsAttributesInTheOrderOfItsList()
    {
        const Scratch scratch;
        touch(scratch, u"JPEGImages/ox/1.jpg JPEGImages/bat/1.jpg"_s);
        scratch.write(u"classes.txt"_s, "  1\tox\n  2\tseal\n  3\tbat\n");
        scratch.write(u"testclasses.txt"_s, "bat\nseal\n");
        scratch.write(u"predicates.txt"_s, "  1\tblack\n  2\tflys\n");
        scratch.write(u"predicate-matrix-continuous.txt"_s, " -1.00 0.00\n 50.00 0.00\n 75.00 100.00\n");
        const DescribedDataset described = readDescribedDataset(scratch.path(), {}, {});
        QCOMPARE(contentsOf(described.dataset), u"bat/1.jpg=bat:test ox/1.jpg=ox:train"_s.split(u' '));
        QCOMPARE(described.seen, (std::vector{true, false, false}));
        QCOMPARE(described.dataset.attributeValues.values, (std::vector<float>{0, 0.5, 0.75, 0, 0, 1}));
    }

    void sunFlattensItsNestedClasses()
    {
        const Scratch scratch;
        writeMatStrings(scratch.write(u"SUNAttributeDB/images.mat"_s, ""), "images",
                        {u"b/bog/1.jpg"_s, u"b/badminton_court/indoor/2.jpg"_s});
        touch(scratch, u"images/b/badminton_court/indoor/2.jpg"_s);
        for (const QString& folder : {scratch.path(), scratch.path(u"SUNAttributeDB"_s)}) {
            QCOMPARE(contentsOf(openDataset(folder)),
                     QStringList{u"b/badminton_court/indoor/2.jpg=badminton_court_indoor:-"_s});
        }
    }

    void theRealSplitsHaveTheirPublishedSizes_data()
    {
        QTest::addColumn<QList<int>>("sizes");
        QTest::addColumn<int>("present");
        QTest::addColumn<int>("unseenClasses");
        QTest::newRow("cub") << QList{7057, 1764, 2967} << 2704 << 50;
        QTest::newRow("awa2") << QList{23527, 5882, 7913} << 30 << 10;
        QTest::newRow("sun") << QList{10320, 2580, 1440} << 30 << 72;
    }

    void theRealSplitsHaveTheirPublishedSizes()
    {
        const QString folder = sharedData(QString::fromUtf8(QTest::currentDataTag()));
        SKIP_WITHOUT(folder);
        const Dataset dataset = listDataset(folder);
        const QStringList published = readMatStrings(folder + u"/att_splits.mat", "allclasses_names");
        std::set<std::size_t> seen;
        for (const DatasetImage& image : dataset.images) {
            const QString name = QString::fromStdString(dataset.classNames[image.classIndex]);
            QVERIFY2(published.contains(name) &&
                         QString(image.name).replace(u'/', u'_').contains(name + u'_'),
                     qPrintable(image.name));
            if (isTrainable(image.split)) {
                seen.insert(image.classIndex);
            }
        }
        // With the images in any other order, the unseen classes would get training images.
        QList sizes{0, 0, 0};
        for (const DatasetImage& image : dataset.images) {
            ++sizes[static_cast<int>(image.split == Split::Test) +
                    static_cast<int>(!seen.contains(image.classIndex))];
        }
        QTEST(sizes, "sizes");
        QTEST(static_cast<int>(dataset.classNames.size() - seen.size()), "unseenClasses");
        QTEST(static_cast<int>(openDataset(folder).images.size()), "present");
    }
};

APN_TEST(TestDatasets, QCoreApplication)
#include "test_datasets.moc"

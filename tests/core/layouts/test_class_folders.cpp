#include "core/layouts/described_dataset.h"
#include "core/layouts/part_points.h"
#include "tests/core/layouts/listings.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

class TestClassFolders : public QObject
{
    Q_OBJECT

private slots:
    void givesClassesAndSplits_data()
    {
        QTest::addColumn<QString>("files");
        const auto row = [](const char* name, const char* files) { QTest::newRow(name) << files; };
        row("a wrapper", "v2/train/owl/1.jpg=owl:train v2/test/owl/2.jpg=owl:test");
        row("wrappers with clutter",
            "README.md __MACOSX/w/._1.jpg __MACOSX/w/1.jpg w/w/owl/1.jpg=owl:- w/w/ox/2.jpg=ox:-");
        row("a wrapper with previews",
            "a.png=:- w/b.png=:- w/owl/1.jpg=owl:- w/owl/2.jpg=owl:- w/ox/3.jpg=ox:-");
        row("a wrapper beside figures",
            "figures/a.png=:- w/train/owl/1.jpg=owl:train w/test/owl/2.jpg=owl:test");
        row("a wrapper named like a split",
            "train_data/train/owl/1.jpg=owl:train train_data/test/owl/2.jpg=owl:test");
        row("a wrapper without classes", "w/images/1.jpg=:- w/images/2.jpg=:-");
        row("a wrapper of the dataset's name", "set1/1.jpg=:-");
        row("Intel's scenes",
            "seg_train/seg_train/sea/1.jpg=sea:train seg_train/seg_train/bay/2.jpg=bay:train "
            "seg_test/seg_test/sea/3.jpg=sea:test seg_pred/seg_pred/4.jpg=:-");
        row("doubled without classes", "train/train/1.jpg=:train test/test/2.jpg=:test");
        row("doubled classes", "owl/owl/1.jpg=owl:- ox/ox/2.jpg=ox:-");
        row("other wrappers in splits",
            "train/big/owl/1.jpg=owl:train train/big/ox/2.jpg=ox:train test/images/owl/3.jpg=owl:test");
        row("an extra folder",
            "train/owl/1.jpg=owl:train test/owl/2.jpg=owl:test misc/owl/3.jpg=:- more/4.jpg=:- odd/5.jpg=:-");
        row("an extra folder beside train alone",
            "train/owl/1.jpg=owl:train train/ox/2.jpg=ox:train pred/3.jpg=:-");
        row("a copy beside the splits", "train/owl/1.jpg=owl:train test/owl/2.jpg=owl:test "
                                        "xray/train/owl/1.jpg=:- xray/test/owl/2.jpg=:-");
        row("a copy among the classes", "owl/1.jpg=owl:- ox/2.jpg=ox:- zoo/owl/1.jpg=:- zoo/ox/2.jpg=:-");
        row("masks",
            "train_images/1.jpg=:train train_masks/1.png=:- test_images/2.jpg=:test test_masks/2.png=:-");
        row("a folder of unlabelled images", "owl/1.jpg=owl:- ox/2.jpg=ox:- Unlabeled/3.jpg=:-");
        row("split words", "Training/owl/1.jpg=owl:train dev/owl/2.jpg=owl:val hold-out/owl/3.jpg=owl:test");
        row("longer split words",
            "trainset/owl/1.jpg=owl:train val2017/owl/2.jpg=owl:val FinalTest/owl/3.jpg=owl:test");
        row("eval beside test", "train/owl/1.jpg=owl:train eval/owl/2.jpg=owl:val test/owl/3.jpg=owl:test");
        row("eval beside val", "train/owl/1.jpg=owl:train val/owl/2.jpg=owl:val eval/owl/3.jpg=owl:test");
        row("splits inside classes", "owl/train/1.jpg=owl:train owl/test/2.jpg=owl:test "
                                     "ox/train/3.jpg=ox:train ox/test/4.jpg=ox:test");
        row("SUN397", "SUN397/ClassName.txt SUN397/a/abbey/1.jpg=abbey:- "
                      "SUN397/b/bow_window/indoor/2.jpg=bow_window_indoor:- "
                      "SUN397/b/bog/3.jpg=bog:- SUN397/outliers/4.jpg=:-");
        row("one initial", "o/ocean/deep/1.jpg=ocean_deep:- o/orchard/2.jpg=orchard:-");
        row("initials in splits",
            "train/a/abbey/1.jpg=abbey:train train/b/bog/2.jpg=bog:train val/b/bog/3.jpg=bog:test");
        row("ImageNet", "ILSVRC/Data/CLS-LOC/train/n01/1.JPEG=n01:train "
                        "ILSVRC/Data/CLS-LOC/val/n01/2.JPEG=n01:test ILSVRC/Annotations/1.xml");

        row("one class", "owl/1.jpg=owl:- owl/young/2.jpg=owl:-");
        row("one class in a wrapper", "w/owl/1.jpg=owl:-");
        row("one class in splits", "train/owl/images/1.jpg=owl:train test/owl/images/2.jpg=owl:test");
        row("one test class with subfolders", "train/owl/1.jpg=owl:train train/ox/2.jpg=ox:train "
                                              "test/owl/a/3.jpg=owl:test test/owl/b/4.jpg=owl:test");
        row("letters as classes", "a/1.jpg=a:- b/2.jpg=b:-");
        row("letters with subfolders", "a/arial/1.jpg=a:- b/arial/2.jpg=b:-");
        row("doubled letters", "a/a/1.jpg=a:- b/b_1/2.jpg=b:-");
        row("a class called train", "train/1.jpg=train:- car/2.jpg=car:-");
        row("classes called train and test",
            "train/1.jpg=train:- test/2.jpg=test:- car/3.jpg=car:- bus/4.jpg=bus:-");
        row("a class called train with subfolders", "train/steam/1.jpg=train:- car/van/2.jpg=car:-");
        row("a class called train in splits",
            "train/train/1.jpg=train:train train/car/2.jpg=car:train test/train/3.jpg=train:test");
        row("a class called test in splits",
            "train/test/1.jpg=test:train train/car/2.jpg=car:train test/test/3.jpg=test:test");
        row("classes with split words", "bullet_train/1.jpg=bullet_train:- test_tube/2.jpg=test_tube:-");
        row("numbers as classes", "train/0/1.jpg=0:train test/1/2.jpg=1:test");
    }

    void givesClassesAndSplits()
    {
        QFETCH(const QString, files);
        const Scratch scratch;
        touch(scratch, files, u"set1/"_s);
        QCOMPARE(contentsOf(openDataset(scratch.path(u"set1"_s))), expectedContents(files));
    }

    void refusesWhatNothingSettles_data()
    {
        QTest::addColumn<QString>("files");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no classes inside") << "train/1.jpg=train:- test/2.jpg=test:- car/3.jpg=car:-"
                                           << "test, train, car may be splits or classes";
        QTest::newRow("the same classes inside")
            << "train/day/1.jpg=train:- car/day/2.jpg=car:-" << "train, car may be splits or classes";
        QTest::newRow("two datasets") << "big/train/owl/1.jpg=big:- big/test/owl/2.jpg=big:- "
                                         "small/train/owl/1.jpg=small:- small/test/owl/2.jpg=small:-"
                                      << "several datasets, each with its own splits (big, small)";
    }

    void refusesWhatNothingSettles()
    {
        QFETCH(const QString, files);
        QFETCH(const QString, cause);
        const Scratch scratch;
        touch(scratch, files);
        const QString refusal = errorOf([&] { openDataset(scratch.path()); });
        VERIFY_CONTAINS(refusal, cause);
        VERIFY_CONTAINS(refusal, u"--folders classes");
        QCOMPARE(contentsOf(listDataset(scratch.path(), {}, {.folders = ListingChoices::Folders::Classes})),
                 expectedContents(files));
    }

    void theUserCanSayThatTheyAreSplits()
    {
        const Scratch scratch;
        const QString files = u"train/day/1.jpg=day:train car/day/2.jpg=:-"_s;
        touch(scratch, files);
        QCOMPARE(contentsOf(listDataset(scratch.path(), {}, {.folders = ListingChoices::Folders::Splits})),
                 expectedContents(files));
    }

    void saysWhatWasUnderstood()
    {
        const Scratch scratch;
        touch(
            scratch,
            u"README.md .DS_Store w/more.zip w/seg_train/owl/1.jpg w/seg_val/owl/2.jpg w/seg_test/ox/3.jpg w/seg_pred/4.jpg"_s);
        QStringList details;
        std::ranges::transform(summarise(openDataset(scratch.path()), toyModel()).details,
                               std::back_inserter(details), QString::fromStdString);
        QCOMPARE(
            details.join(u'\n'),
            u"Classes: owl, ox.\n"
            "Of the training images, the val split has 1.\n"
            "Of its folders, seg_test is test, seg_train is train, seg_val is val.\n"
            "The dataset lies in w/.\n"
            "These folders are neither splits nor classes: w/seg_pred/.\n"
            "Passed over: w/more.zip (archives inside a dataset are not unpacked), README.md (not images), "
            ".DS_Store (hidden, or a system's own).");
    }

    void whatLiesBesideTheClassesIsFoundInAWrapper()
    {
        const Scratch scratch;
        writeOwnDataset(scratch, u"top/w"_s);
        scratch.write(u"top/w/part_points.csv"_s, "path,part,x,y\nred/00.png,spot,1,2\n");
        const QString top = scratch.path(u"top"_s);
        QVERIFY(hasAttributes(top, {}));
        const Dataset dataset = readDescribedDataset(top, {}, {}).dataset;
        QCOMPARE(dataset.classNames.size(), 6U);
        QCOMPARE(readPartPoints(dataset).byImage.keys(), QStringList{u"w/red/00.png"_s});
        QVERIFY(QDir(top).mkdir(u"w/cyan"_s));
        VERIFY_CONTAINS(errorOf([&] { readDescribedDataset(top, {}, {}); }), u"w/cyan: the folder is empty");

        writeToyDataset(scratch, u"cub/w/w"_s);
        QCOMPARE(readDescribedDataset(scratch.path(u"cub"_s), {}, {}).dataset.layout,
                 "CUB with the xlsa17 split");
    }

    void linksToOneFileAreCopies()
    {
        const Scratch scratch;
        touch(scratch, u"train/owl/1.jpg test/owl/3.jpg"_s);
        QVERIFY(QFile::link(scratch.path(u"train/owl/1.jpg"_s), scratch.path(u"test/owl/2.jpg"_s)));
        const Dataset dataset = openDataset(scratch.path());
        QVERIFY(dataset.images[0].copyOfTraining);
        QVERIFY(!dataset.images[1].copyOfTraining);
    }
};

APN_TEST(TestClassFolders, QCoreApplication)
#include "test_class_folders.moc"

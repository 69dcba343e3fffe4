#include "core/layouts/described_dataset.h"
#include "tests/core/layouts/listings.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_model.h"

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// `tables` has each one's name on a line of its own, and "|" between them.
void writeTables(const Scratch& scratch, const QString& tables)
{
    for (const QString& table : tables.split(u'|')) {
        scratch.write(table.section(u'\n', 0, 0), table.section(u'\n', 1).toUtf8());
    }
}

} // namespace

class TestLabelFiles : public QObject
{
    Q_OBJECT

private slots:
    void labelAFolder_data()
    {
        QTest::addColumn<QString>("tables");
        QTest::addColumn<QString>("files");
        const auto row = [](const char* name, const char* tables, const char* files) {
            QTest::newRow(name) << tables << files;
        };
        row("dog breeds",
            "labels.csv\nid,breed\na1,pug\nb2,chow\n|sample_submission.csv\nid,pug,chow\nc3,1,0\n",
            "train/a1.jpg=pug:train train/b2.jpg=chow:train test/c3.jpg=:test");
        row("histopathology",
            "train_labels.csv\nid,label\na1,0\nb2,1\n|sample_submission.csv\nid,label\nc3,0\n",
            "train/a1.tif=0:train train/b2.tif=1:train test/c3.tif=:test");
        row("cassava", "train.csv\nimage_id,label\n11.jpg,0\n12.jpg,3\n",
            "train_images/11.jpg=0:train train_images/12.jpg=3:train test_images/13.jpg=:test");
        row("APTOS", "train.csv\nid_code,diagnosis\na1,2\n|test.csv\nid_code\nc3\n",
            "train_images/a1.png=2:train test_images/c3.png=:test");
        row("the same ids in each split", "trainLabels.csv\nid,label\n1,frog\n2,deer\n",
            "train/train/1.png=frog:train test/test/1.png=:test test/test/2.png=:test");
        row("the only other column", "train.csv\nid,has_cactus\na.jpg,1\nb.jpg,0\n",
            "train/a.jpg=1:train train/b.jpg=0:train");
        row("ids in a column of any name", "labels.csv\n,Study,kind\n0,a.1,owl\n1,b.2,ox\n",
            "scans/a.1.png=owl:- scans/b.2.png=ox:- scans/0.png=:-");
        row("zeros that a spreadsheet dropped", "labels.csv\nLabels\n\nID;Label\n7;owl\n8;ox\n",
            "pics/007.jpg=owl:- pics/8.jpg=ox:- pics/08.jpg=:-");
        row("a table for each split",
            "train.csv\nimage,label\na,owl\nb,ox\n|val.csv\nimage,label\nb,ox\n|test.csv\nimage,label\nc,"
            "ox\n",
            "images/a.jpg=owl:train images/b.jpg=ox:val images/c.jpg=ox:test");
        row("a column for each class",
            "train.csv\nimage_id,healthy,rust\nTrain_0,1,0\nTrain_1,0.0,1.0\n|test.csv\nimage_id\nTest_0\n",
            "images/Train_0.jpg=healthy:train images/Train_1.jpg=rust:train images/Test_0.jpg=:test");
        row("HAM10000",
            "HAM_metadata.csv\nlesion_id,image_id,dx,sex\nL1,I_1,nv,male\nL2,I_2,mel,male\n|pixels.csv\np0,"
            "label\n3,4\n",
            "HAM_images_part_1/I_1.jpg=nv:- HAM_images_part_2/I_2.jpg=mel:-");
        row("tables in a folder of their own",
            "w/annotations/train.csv\nfile,label,Set\n/kaggle/input/a/1.jpg,owl,Training\nb\\1,ox,Eval\n",
            "w/a/1.jpg=owl:train w/b/1.jpg=ox:test w/c/1.jpg=:-");
        row("GTSRB", "Test.csv\nWidth,ClassId,Path\n30,1,Test/9.png\n",
            "Train/0/1.png=0:train Train/1/2.png=1:train Test/9.png=1:test Meta/0.png=:-");
        row("Kaggle's ImageNet",
            "LOC_val_solution.csv\nImageId,PredictionString\nv_1,n02 1 2 3 4 n02 5 6 7 8\n",
            "I/Data/train/n01/1.JPEG=n01:train I/Data/train/n02/2.JPEG=n02:train "
            "I/Data/val/v_1.JPEG=n02:test");
        row("Roboflow",
            "train/_classes.csv\nfilename, Owl, label, Unlabeled\na.rf.1.jpg, 1, 0, 0\nb.rf.2.jpg, 0, 1, "
            "0\nc.jpg, 0, 0, 1\nd.jpg, 0, 0, 0\n"
            "|valid/_classes.csv\nfilename, Owl\na.rf.1.jpg, 1\n",
            "train/a.rf.1.jpg=Owl:train train/b.rf.2.jpg=label:train train/c.jpg=:train train/d.jpg=:train "
            "valid/a.rf.1.jpg=Owl:test");
        row("metadata for each split",
            "train/metadata.csv\nfile_name,text,label\nx/1.jpg,\"an owl, asleep\",0\ny/1.jpg,an ox,1\n"
            "|test/metadata.jsonl\n{\"file_name\": \"1.jpg\", \"label\": null}\n\n{\"label\": 1, "
            "\"file_name\": \"2.jpg\", \"box\": {}}\n",
            "train/x/1.jpg=0:train train/y/1.jpg=1:train test/1.jpg=:test test/2.jpg=1:test");
        row("metadata at the top",
            "metadata.jsonl\n{\"file_name\": \"data/train/1.jpg\", \"labels\": [\"owl\"]}\n{\"file_name\": "
            "\"data/test/1.jpg\", \"labels\": [\"ox\"]}",
            "data/train/1.jpg=owl:train data/test/1.jpg=ox:test");
        row("withheld labels", "metadata.csv\nfile_name,label\ntrain/1.jpg,0\ntest/1.jpg,-1\n",
            "train/1.jpg=0:train test/1.jpg=:test");
        row("Tiny ImageNet", "tiny/val/val_annotations.txt\nval_0.JPEG\tn02\t0\t3\t28\t31\n",
            "tiny/train/n01/n01_boxes.txt tiny/train/n01/images/1.JPEG=n01:train "
            "tiny/train/n02/images/2.JPEG=n02:train "
            "tiny/val/images/val_0.JPEG=n02:test tiny/test/images/test_0.JPEG=:test");
        row("Places365",
            "places365_val.txt\nP_1.jpg 1\n|categories_places365.txt\n/a/abbey 0\n/b/bar/indoor 1\n",
            "data_256/a/abbey/1.jpg=abbey:train data_256/b/bar/indoor/1.jpg=bar_indoor:train "
            "val_256/P_1.jpg=bar_indoor:test");
        row("images beside previews", "labels.csv\nid,label\na,owl\n",
            "images/a.jpg=owl:- previews/p.jpg=:-");
        row("splits for class folders",
            "train.csv\npath,label\nowl/1.jpg,owl\n|test.csv\npath,label\nox/2.jpg,ox\n",
            "owl/1.jpg=owl:train ox/2.jpg=ox:test");
        row("a table settles the folders", "train.csv\nid,label\n1,owl\n",
            "train/1.jpg=owl:train test/1.jpg=:test car/3.jpg=:-");

        row("captions", "metadata.csv\nfile_name,text\n1.jpg,An owl\n", "1.jpg=:-");
        row("metadata beside class folders", "metadata.csv\nfile_name,camera\nowl/1.jpg,Nikon\n",
            "owl/1.jpg=owl:- ox/2.jpg=ox:-");
        row("a table beside class folders", "labels.csv\nid,label\n1,0\n2,1\n",
            "owl/1.jpg=owl:- ox/2.jpg=ox:- 3.jpg=:-");
        row("other tables",
            "exif.csv\nfile,camera\n1.jpg,Nikon\n|log.csv\n\"|results.csv\npath,true_label,confidence\n1.jpg,"
            "owl,0.5\n",
            "1.jpg=:-");
    }

    void labelAFolder()
    {
        QFETCH(const QString, tables);
        QFETCH(const QString, files);
        const Scratch scratch;
        touch(scratch, files);
        writeTables(scratch, tables);
        QCOMPARE(contentsOf(openDataset(scratch.path())), expectedContents(files));
    }

    void aTableWithIdsIsOpenedItself()
    {
        const Scratch scratch;
        touch(scratch, u"train_images/1.jpg train_images/2.PNG test_images/1.jpg test_images/3.jpg"_s);
        const Dataset dataset = openDataset(scratch.write(u"train.csv"_s, "id,label\n1,owl\n2,ox\n3,ox\n"));
        QCOMPARE(contentsOf(dataset),
                 u"train_images/1.jpg=owl:train train_images/2.PNG=ox:train"_s.split(u' '));
        QCOMPARE(dataset.passedOver, std::vector<std::string>{"3 (listed but missing)"});
        QCOMPARE(contentsOf(openDataset(
                     scratch.write(u"test_images/_classes.csv"_s, "filename, owl, ox\n3.jpg, 0, 1"))),
                 QStringList{u"3.jpg=ox:-"_s});
    }

    void refusesWithTheOptionThatSettlesIt()
    {
        const auto check = [](const QString& tables, const QString& files, const QString& cause,
                              const QString& option, const ListingChoices& choices) {
            const Scratch scratch;
            touch(scratch, files);
            writeTables(scratch, tables);
            for (const QString& path : {scratch.path(), scratch.path(tables.section(u'\n', 0, 0))}) {
                const QString refusal = errorOf([&] { openDataset(path); });
                VERIFY_CONTAINS(refusal, cause);
                VERIFY_CONTAINS(refusal, option);
                const QStringList settled = contentsOf(listPresentImages(path, {}, choices));
                QCOMPARE(settled.mid(0, 2), expectedContents(files).mid(0, 2));
            }
        };
        check(u"labels.csv\nid,Colour,Shape\n1,red,round\n2,blue,flat\n"_s,
              u"a/1.jpg=round:- a/2.jpg=flat:-"_s, u"the labels may be in Colour, Shape"_s,
              u"--label-column"_s, {.labelColumn = u"shape"_s});
        check(u"labels.csv\nid,label,split\n1,owl,0\n2,ox,1\n"_s, u"a/1.jpg=owl:train a/2.jpg=ox:test"_s,
              u"line 2: the split \"0\""_s, u"--test-split"_s, {.testSplit = u"1"_s});
        check(u"labels.csv\nid,label\n1,owl\n2,ox\n"_s, u"big/1.jpg=owl:- big/2.jpg=ox:- small/1.jpg=:-"_s,
              u"line 2: 1 may be big/1.jpg or small/1.jpg"_s, u"--images"_s, {.imageFolder = u"big/"_s});
        for (
            const QString& table :
            {u"_classes.csv\nfilename, owl, ox\n1.jpg, 1, 0\n2.jpg, 1, 1\n"_s,
             u"labels.csv\nid,label\n1,owl\n2,owl\n2,ox\n2,ox\n"_s,
             u"metadata.jsonl\n{\"file_name\": \"1.jpg\", \"label\": \"owl\"}\n{\"file_name\": \"2.jpg\", \"label\": [\"owl\", \"ox\"]}"_s}) {
            check(table, u"1.jpg=owl:- 2.jpg=:-"_s, u"2.jpg has more than one label (owl, ox)"_s,
                  u"--skip-multi-label"_s, {.skipsMultiLabel = true});
        }
    }

    void aFaultyTableIsNeverPassedOver_data()
    {
        QTest::addColumn<QString>("tables");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no header") << "train.csv\n1,owl\n" << "no header row";
        QTest::newRow("a slipped cell") << "labels.csv\nid,label\n1,owl,ox\n"
                                        << "line 2: the row has 3 cells";
        QTest::newRow("no mark") << "train/_classes.csv\nfilename,owl,ox\n1.jpg,0,2\n"
                                 << "line 2: the class ox has \"2\"";
        QTest::newRow("torn JSON") << "train/metadata.jsonl\n{\"file_name\": \"1.jpg\"}\n{\"file_"
                                   << "line 2: it is not one whole JSON object";
        QTest::newRow("no class") << "val_annotations.txt\n1.jpg\n"
                                  << "line 1: it is not an image, a tab and a class";
        QTest::newRow("two opinions") << "train.csv\nid,label\n1,owl\n|train_v2.csv\nid,label\n1,ox\n"
                                      << "train/1.jpg is owl in train.csv, and ox in train_v2.csv";
    }

    void aFaultyTableIsNeverPassedOver()
    {
        QFETCH(const QString, tables);
        QFETCH(const QString, cause);
        const Scratch scratch;
        touch(scratch, u"train/1.jpg"_s);
        writeTables(scratch, tables);
        VERIFY_CONTAINS(errorOf([&] { openDataset(scratch.path()); }), cause);
    }

    void aTableThatContradictsTheFoldersIsRefused()
    {
        const Scratch scratch;
        touch(scratch, u"north/1.jpg north/2.jpg south/3.jpg"_s);
        const QString table = scratch.write(u"labels.csv"_s, "id,label\n1,owl\n2,ox\n3,ox\n");
        VERIFY_CONTAINS(errorOf([&] { openDataset(scratch.path()); }),
                        u"the folder north may be a class, but labels.csv has images of owl and of ox");
        QCOMPARE(openDataset(table).classNames, (std::vector<std::string>{"owl", "ox"}));
    }

    void numberedClassesJoinTheModelByTheirWords_data()
    {
        QTest::addColumn<QString>("tables");
        QTest::addColumn<QString>("files");
        QTest::newRow("WordNet") << "words.txt\nn00000002\tred thing\r\nn00000001\tblue thing\r\n"
                                 << "n00000001/1.jpg n00000002/2.jpg";
        QTest::newRow("a map")
            << "label_num_to_disease_map.json\n{\"0\": \"Blue thing\", \"1\": \"Red thing\"}"
            << "0/1.jpg 1/2.jpg";
        QTest::newRow("a dataset card") << "README.md\n---\n  class_label:\n    names:\n      '0': "
                                           "blue_thing\n      '1': red_thing\n---\n"
                                        << "0/1.jpg 1/2.jpg";
    }

    void numberedClassesJoinTheModelByTheirWords()
    {
        QFETCH(const QString, tables);
        QFETCH(const QString, files);
        const Scratch scratch;
        touch(scratch, files);
        QVERIFY(summarise(openDataset(scratch.path()), toyModel()).looksOod());
        writeTables(scratch, tables);
        QCOMPARE(joinClasses(openDataset(scratch.path()), toyModel()).indices, (std::vector{2, 0}));
    }

    void aTableOfLabelsIsNoTableOfAttributes()
    {
        const Scratch scratch;
        touch(scratch, u"1.jpg 2.jpg"_s);
        writeTables(scratch, u"_classes.csv\nfilename,owl,ox\n1.jpg,1,0\n2.jpg,0,1\n"_s);
        QVERIFY(!hasAttributes(scratch.path(), {}));
        QCOMPARE(contentsOf(readLabelledDataset(scratch.path(), {})),
                 u"1.jpg=owl:train 2.jpg=ox:train"_s.split(u' '));
    }
};

APN_TEST(TestLabelFiles, QCoreApplication)
#include "test_label_files.moc"

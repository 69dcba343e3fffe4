#include "tests/support/desk.h"
#include "tests/support/packing.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"

#include <QDir>
#include <QJsonArray>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

class TestListCommand : public QObject
{
    Q_OBJECT

private slots:
    void saysWhatWasUnderstood()
    {
        const Scratch scratch;
        for (const QString& name :
             u"w/train/a.jpg w/train/b.jpg w/train/c.jpg w/test/d.jpg w/sample_submission.csv"_s.split(
                 u' ')) {
            scratch.write(name, "x");
        }
        scratch.write(u"w/labels.csv"_s, "id,breed\na,pug\nb,pug\nc,chow\ne,chow\n");
        QCOMPARE(runProgram({u"list"_s, scratch.path()}).output,
                 uR"(Images with a table of labels: 4 images in 2 classes.
The dataset lies in w/.
The labels are in the column breed of w/labels.csv.

   images    train     test  class
        1        1        0  chow
        2        2        0  pug
        1        0        1  (no label)
        4        3        1  (all)

Passed over:
  w/sample_submission.csv (its labels are only an example)
  w/e (listed but missing)
)");
        const QJsonObject json = runProgram({u"list"_s, scratch.path(), u"--json"_s}).objects().value(0);
        QCOMPARE(json[u"images"], 4);
        QCOMPARE(json[u"unlabelled"], 1);
        QCOMPARE(json[u"missing"], 1);
        QCOMPARE(json[u"splits"][u"test"], 1);
        QCOMPARE(json[u"classes"][1][u"name"], u"pug"_s);
        QCOMPARE(json[u"classes"][1][u"splits"][u"train"], 2);
        QCOMPARE(json[u"label_files"], QJsonArray{u"w/labels.csv"_s});
        QCOMPARE(json[u"passed_over"].toArray().size(), 2);
    }

    void anOptionSettlesADatasetForEveryCommand()
    {
        const Desk desk;
        writeThings(desk.scratch, u"d/things"_s);
        desk.scratch.write(u"d/labels.csv"_s,
                           "id,colour,mood\nred40,red thing,=glad\ngreen36,green thing,sad\n");
        QCOMPARE(Desk::run(u"list d/labels.csv"_s).status, 1);
        VERIFY_CONTAINS(Desk::run(u"list d/labels.csv --label-column none"_s).messages,
                        u"has a column called none");
        QCOMPARE(Desk::run(u"list d/labels.csv --label-column colour -o images.csv"_s).status, 0);
        QCOMPARE(Desk::evaluate(u"images.csv --model m.safetensors"_s)[u"accuracy"], 1);
        VERIFY_CONTAINS(Desk::run(u"list d/labels.csv --label-column mood -o images.csv"_s).messages,
                        u"never replaces");
        Desk::run(u"list d/labels.csv --label-column mood -o moods.csv"_s);
        VERIFY_CONTAINS(QString::fromUtf8(bytesOf(u"moods.csv"_s)),
                        u"d/things/red_thing/red40.png,'=glad,\n");
    }

    void withheldTestLabelsLeaveTheOtherImagesToJudgeBy()
    {
        const Desk desk;
        writeThings(desk.scratch, u"k/train"_s);
        QVERIFY(QFile::remove(u"k/train/Green Thing/broken.png"_s));
        desk.scratch.write(u"k/test/1.png"_s, bytesOf(u"own/red/00.png"_s));
        const QJsonValue accuracy = Desk::evaluate(u"k/train --model m.safetensors"_s)[u"accuracy"];
        QVERIFY(accuracy.isDouble());
        QCOMPARE(Desk::evaluate(u"k --model m.safetensors"_s)[u"accuracy"], accuracy);
        VERIFY_CONTAINS(Desk::run(u"score k -o k.apnrun --model m.safetensors"_s).output, u"9 scored");
    }

    void theCommandsOpenAnArchive()
    {
        const Desk desk;
        writeArchive(desk.scratch, u"own.zip"_s, u"own"_s);
        QCOMPARE(Desk::run(u"score own.zip -o zip.apnrun --model m.safetensors"_s).status, 0);
        const QJsonValue ece = Desk::evaluate(u"own.apnrun"_s)[u"ece"];
        QVERIFY(ece.isDouble());
        QCOMPARE(Desk::evaluate(u"zip.apnrun"_s)[u"ece"], ece);
        QCOMPARE(Desk::evaluate(u"own.zip --model m.safetensors"_s)[u"ece"], ece);
        QCOMPARE(Desk::run(u"explain own.zip --json --model m.safetensors"_s).objects().size(), 125);
        VERIFY_CONTAINS(
            Desk::run(u"train own.zip --ood own.zip --backbone net.safetensors --dry-run -o t.safetensors"_s)
                .output,
            u"5 seen classes and 1 unseen");

        QVERIFY(QDir(u".cache/apnscope/archives"_s).removeRecursively());
        QCOMPARE(Desk::run(u"evaluate zip.apnrun --deletion 1 --resamples 0 --model m.safetensors"_s).status,
                 0);
        VERIFY_CONTAINS(Desk::run(u"score own.zip -o zip.apnrun --model m.safetensors"_s).output,
                        u"0 scored, 125 kept");
    }
};

APN_TEST(TestListCommand, QCoreApplication)
#include "test_list_command.moc"

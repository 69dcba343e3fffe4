// Images that trained or calibrated a model count in none of its figures.

#include "core/files/csv.h"
#include "core/files/fingerprints.h"
#include "core/images/decode.h"
#include "core/model_files/model_file.h"
#include "core/model_files/model_hash.h"
#include "tests/support/desk.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>
#include <QJsonArray>

#include <filesystem>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// Into t.safetensors.
int train(const QString& datasets)
{
    return Desk::run(u"train %1 --backbone net.safetensors -o t.safetensors"_s.arg(datasets)).status;
}

/// n, and n_left_out.
QList<int> countsOf(const QString& arguments)
{
    const QJsonObject result = Desk::evaluate(arguments);
    return {result[u"n"].toInt(-1), result[u"n_left_out"].toInt(-1)};
}

/// The images' paths by their model_saw, as t.safetensors scores and exports the whole dataset.
QMap<QString, QStringList> marksOf(const QString& dataset)
{
    QFile::remove(u"all.apnrun"_s);
    Desk::run(u"score %1 --split all --model t.safetensors -o all.apnrun"_s.arg(dataset));
    Desk::run(u"export all.apnrun -o all.csv"_s);
    QMap<QString, QStringList> marks;
    for (CsvReader table(u"all.csv"_s, {u"path"_s}); table.next();) {
        marks[table.text(table.column({u"model_saw"_s}))].append(table.text(table.column({u"path"_s})));
    }
    return marks;
}

/// Moves each class's images 00 to 19 into train/, and the rest into test/.
void splitOwn()
{
    for (const QString& name : QDir(u"own"_s).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        for (int index = 0; const QString& file : QDir(u"own/" + name).entryList(QDir::Files)) {
            const QString folder = (index++ < 20 ? u"own/train/"_s : u"own/test/"_s) + name;
            QDir().mkpath(folder);
            QFile::rename(u"own/" + name + u'/' + file, folder + u'/' + file);
        }
        QDir().rmdir(u"own/" + name);
    }
}

} // namespace

class TestSeenImages : public QObject
{
    Q_OBJECT

private slots:
    void aFolderWithoutASplitIsJudgedOnImagesThatWereSetAside()
    {
        const Desk desk;
        QCOMPARE(train(u"own"_s), 0);
        const QMap<QString, QStringList> marks = marksOf(u"own"_s);
        QCOMPARE((QList{marks[u"trained"_s].size(), marks[u"calibrated"_s].size(), marks[QString()].size()}),
                 (QList<qsizetype>{75, 35, 15}));
        for (const QString& input : {u"all.apnrun"_s, u"all.csv"_s, u"own --model t.safetensors"_s}) {
            QCOMPARE(countsOf(input), (QList{15, 110}));
            QCOMPARE(countsOf(input + u" --split train"), (QList{110, 0}));
            QCOMPARE(countsOf(input + u" --split all"), (QList{125, 0}));
        }
        VERIFY_CONTAINS(Desk::run(u"evaluate all.apnrun"_s).output,
                        u"Left out: 110 images (75 that trained the model, 35 that calibrated the model)");
        VERIFY_CONTAINS(Desk::run(u"evaluate all.apnrun --split all"_s).output,
                        u"because they include 110 images");
        VERIFY_CONTAINS(Desk::run(u"explain --model t.safetensors own/" + marks[u"trained"_s].front()).output,
                        u"This image trained the model.");

        QCOMPARE(Desk::run(u"report all.apnrun -o paper"_s).status, 0);
        for (const char* name :
             {"accuracy.tex", "accuracy.md", "accuracy.csv", "cdf.csv", "index.html", "report.tex"}) {
            VERIFY_CONTAINS(QString::fromUtf8(bytesOf(u"paper/"_s + name)), u"Left out: 110 images");
        }
        VERIFY_CONTAINS(QString::fromUtf8(bytesOf(u"paper/cdf.svg"_s)),
                        u"110 training or calibration images left out");
    }

    void theRecordSurvivesAMoveAndARename()
    {
        const Desk desk;
        QCOMPARE(train(u"own"_s), 0);
        const QString trained = marksOf(u"own"_s)[u"trained"_s].front();
        desk.scratch.write(u"elsewhere/red/holiday.png"_s, bytesOf(u"own/" + trained));
        // Another photograph under a training image's name is none.
        desk.scratch.write(u"elsewhere/" + trained,
                           patchImage({.width = 40, .height = 40}, {5, 5, 20, 20}, red));
        QCOMPARE(marksOf(u"elsewhere"_s),
                 (QMap<QString, QStringList>{{{}, {trained}}, {u"trained"_s, {u"red/holiday.png"_s}}}));
    }

    void aResizedCubWithAnotherSplitIsKnownByItsNames()
    {
        const Desk desk;
        writeToyDataset(desk.scratch);
        QCOMPARE(train(u"toy"_s), 0);
        const QMap<QString, QStringList> marks = marksOf(u"toy"_s);
        QCOMPARE(marks[QString()].size(), 55);
        for (const QString& name : marks[u"trained"_s] + marks[u"calibrated"_s]) {
            const QString path = u"toy/CUB_200_2011/images/" + name;
            desk.scratch.write(path, reducedImage(readImage(path), 30));
        }
        QFile::remove(u"toy/att_splits.mat"_s);
        desk.scratch.write(u"toy/CUB_200_2011/train_test_split.txt"_s,
                           bytesOf(u"toy/CUB_200_2011/train_test_split.txt"_s).replace(" 1\n", " 0\n"));
        QCOMPARE(marksOf(u"toy"_s), marks);
        QCOMPARE(countsOf(u"all.apnrun"_s), (QList{55, 125}));
    }

    void theBuiltInModelKnowsItsImagesInAnyFolder()
    {
        const ImageRecord record = readModel(defaultModelPath()).record;
        QVERIFY(record.knowsTraining);
        const auto exposureOf = [&](const QString& name) {
            return record.exposureOf({.name = namePrint(name, false)});
        };
        QCOMPARE(exposureOf(u"small/Eared_Grebe_0086_34064.webp"_s), Exposure::Trained);
        QCOMPARE(exposureOf(u"Eared_Grebe_0060_34133.jpg"_s), Exposure::Calibrated);
        QCOMPARE(exposureOf(u"Eared_Grebe_0084_34364.jpg"_s), Exposure::None);
    }

    void anOlderModelSaysThatItCannotTell()
    {
        const Desk desk;
        const QJsonObject result = Desk::evaluate(u"own.apnrun"_s);
        QCOMPARE(result[u"knows_training"], false);
        VERIFY_CONTAINS(result[u"notes"].toVariant().toStringList().join(u' '),
                        u"cannot tell which images trained it");
    }

    void calibrationTakesNoTrainingImageAndLeavesSomeToReportOn()
    {
        const Desk desk;
        QCOMPARE(train(u"own"_s), 0);
        const QMap<QString, QStringList> marks = marksOf(u"own"_s);
        const ProgramResult result = Desk::run(u"calibrate own --model t.safetensors -o c.safetensors"_s);
        VERIFY_CONTAINS(result.output, u"Left out: 75 images that trained the model, and 15 that it keeps");
        QCOMPARE(readModel(u"c.safetensors"_s).calibration.value_or(ThresholdData()).heldOut.size(), 35U);
        QCOMPARE(countsOf(u"own --model c.safetensors"_s), (QList{15, 110}));

        // Asked for, the test images are taken too, and then they count no more.
        QCOMPARE(Desk::run(u"calibrate own --split all --model t.safetensors -o c.safetensors"_s).status, 0);
        VERIFY_CONTAINS(Desk::run(u"evaluate own --model c.safetensors"_s).messages,
                        u"no image is left to measure the model on");

        for (const QString& name : marks[u"calibrated"_s] + marks[QString()]) {
            QFile::remove(u"own/" + name);
        }
        QCOMPARE(Desk::run(u"calibrate own --split train --model t.safetensors -o d.safetensors"_s).status,
                 1);
    }

    void aCopyOfATrainingImageIsNoTestImage()
    {
        const Desk desk;
        splitOwn();
        for (const QString& name : {u"red/00.png"_s, u"red/01.png"_s, u"blue/07.png"_s}) {
            QFile::copy(u"own/train/" + name, u"own/test/" + name);
        }
        // One size is not enough to make a copy.
        QFile::resize(u"own/test/red/20.png"_s, 5000);
        QFile::resize(u"own/train/red/05.png"_s, 5000);
        QCOMPARE(train(u"own"_s), 0);
        // Also for a model that cannot tell, and through an exported table.
        for (const QString& model : {u"t"_s, u"m"_s}) {
            VERIFY_CONTAINS(Desk::run(u"score own --model %1.safetensors -o %1.apnrun"_s.arg(model)).messages,
                            u"copies of training images, and do not count as test: 3");
            Desk::run(u"export %1.apnrun -o %1.csv"_s.arg(model));
            QCOMPARE(countsOf(model + u".apnrun"), (QList{25, 3}));
            QCOMPARE(countsOf(model + u".csv"), (QList{25, 3}));
        }
    }

    void copiesInOneFolderHaveOneRole()
    {
        const Desk desk;
        for (int index = 0; index < 25; ++index) {
            QFile::copy(u"own/red/%1.png"_s.arg(index, 2, 10, u'0'), u"own/red/copy%1.png"_s.arg(index));
        }
        QCOMPARE(train(u"own"_s), 0);
        const QMap<QString, QStringList> marks = marksOf(u"own"_s);
        QCOMPARE((QList{marks[u"trained"_s].size(), marks[u"calibrated"_s].size(), marks[QString()].size()}),
                 (QList<qsizetype>{90, 42, 18}));
    }

    void aSecondDatasetBringsNoTestImageIntoTraining()
    {
        const Desk desk;
        splitOwn();
        std::filesystem::copy("own/test", "more", std::filesystem::copy_options::recursive);
        QFile::copy(u"own/attributes.csv"_s, u"more/attributes.csv"_s);
        desk.scratch.write(u"more/red/new.png"_s,
                           patchImage({.width = 40, .height = 40}, {5, 5, 20, 20}, red, 0));
        QCOMPARE(train(u"own more"_s), 0);
        QCOMPARE(marksOf(u"more"_s)[u"trained"_s], QStringList{u"red/new.png"_s});
        QCOMPARE(countsOf(u"own --model t.safetensors"_s), (QList{25, 0}));
    }

    void norOneThatTheFirstListsAndLacks()
    {
        const Desk desk;
        writeToyDataset(desk.scratch);
        writeToyDataset(desk.scratch, u"whole"_s);
        QFile::remove(toyImage(desk.scratch, u"006.Cyan/00.png"_s));
        QFile::remove(u"whole/att_splits.mat"_s);
        QCOMPARE(train(u"toy whole"_s), 0);
        QCOMPARE(marksOf(u"whole"_s)[QString()].filter(u"Cyan").size(), 30);
    }

    void anImportSetsTauOnHeldOutImagesOrNotAtAll()
    {
        const Desk desk;
        const QString import =
            u"import theirs.safetensors --pooling max --gamma 0 -o t.safetensors --dataset "_s;
        VERIFY_CONTAINS(Desk::run(import + u"own").output, u"the model has no τ");
        QVERIFY(!readModel(u"t.safetensors"_s).tau());
        QCOMPARE(marksOf(u"own"_s)[u"trained"_s].size(), 125);

        writeToyDataset(desk.scratch);
        QCOMPARE(Desk::run(import + u"toy").status, 0);
        QVERIFY(readModel(u"t.safetensors"_s).tau());
        QCOMPARE(countsOf(u"toy --model t.safetensors"_s), (QList{35, 20}));
        // As in the recipe for the paper's tables.
        QCOMPARE(Desk::run(import + u"toy --no-calibrate").status, 0);
        QCOMPARE(countsOf(u"toy --model t.safetensors"_s), (QList{55, 0}));
    }

    void twoModelsAreComparedOnImagesThatNeitherHasSeen()
    {
        const Desk desk;
        QCOMPARE(train(u"own"_s), 0);
        Desk::run(u"table comparison own --model m.safetensors --against t.safetensors -o c.csv"_s);
        QCOMPARE(QString::fromUtf8(bytesOf(u"c.csv"_s)).count(u"Left out: 110 images"), 2);
    }
};

APN_TEST(TestSeenImages, QCoreApplication)
#include "test_seen_images.moc"

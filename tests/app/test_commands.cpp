#include "core/files/file_io.h"
#include "core/model_files/model_file.h"
#include "core/weights/safetensors.h"
#include "tests/support/fake_hub.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"

#include <QApplication>
#include <QDir>
#include <QJsonArray>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

ProgramResult explainWith(const Model& model, const QStringList& arguments)
{
    const Scratch scratch;
    writeModel(scratch.path(u"m.safetensors"_s), model);
    return runProgram(
        QStringList{u"explain"_s, u"--device=cpu"_s, u"--model"_s, scratch.path(u"m.safetensors"_s)} +
        arguments);
}

} // namespace

class TestCommands : public QObject
{
    Q_OBJECT

private slots:
    void explainGivesTheWindowsNumbers()
    {
        WindowFixture app;
        const QString path = app.open(u"Möwe \"1\".png"_s, plantedImage(red));
        const Explanation shown = app.state.inspector.current().explanation.value_or(Explanation());

        const ProgramResult result = explainWith(toyModel(), {path, u"--json"_s, u"--maps"_s});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.messages, u"ResNet-18 on CPU");
        const QJsonObject line = result.objects().at(0);
        QCOMPARE(
            line.keys(),
            u"attributes class class_probability class_set confidence crop decided_by_gamma model_saw ood p_correct path runners_up scores tau verdict"_s
                .split(u' '));
        QCOMPARE(line[u"path"], path);
        QCOMPARE(line[u"class"], u"001.Red_thing"_s);
        QCOMPARE(line[u"class_probability"].toDouble(), shown.classProbabilities.at(0));
        QCOMPARE(line[u"confidence"].toDouble(), shown.confidence());
        QCOMPARE(line[u"tau"], 0.7);
        QCOMPARE(line[u"ood"], false);
        QCOMPARE(line[u"attributes"].toArray().size(), 3);
        const QJsonValue best = line[u"attributes"][0];
        QCOMPARE(best[u"name"], u"has_patch_color::red"_s);
        QCOMPARE(best[u"cell"], (QJsonArray{2, 5}));
        QCOMPARE(best[u"point"], (QJsonArray{320, 96}));
        QCOMPARE(best[u"map"][2][5], line[u"confidence"]);
    }

    void explainKeepsInputOrderAndGoesOnPastBadFiles()
    {
        const Scratch scratch;
        const QString last = scratch.write(u"a.png"_s, plantedImage(blue));
        const QString bad = scratch.write(u"folder/1.jpg"_s, encoded(plantedImage(red), "jpg").chopped(300));
        const QString good = scratch.write(u"folder/deeper/2.PNG"_s, plantedImage(green));
        const ProgramResult result = explainWith(
            toyModel(), {u"--json"_s, u"--top=99"_s, u"--tau=0.95"_s, scratch.path(u"folder"_s), last});
        QCOMPARE(result.status, 1);
        const QList<QJsonObject> lines = result.objects();
        QCOMPARE(lines.size(), 3);
        QCOMPARE(lines[0],
                 (QJsonObject{{u"path"_s, bad}, {u"error"_s, u"the JPEG ends early or is damaged"_s}}));
        QCOMPARE(lines[1][u"path"], good);
        QCOMPARE(lines[2][u"class"], u"003.Blue_thing"_s);
        QCOMPARE(lines[2][u"ood"], true);
        QCOMPARE(lines[2][u"attributes"].toArray().size(), ToyAttributeCount);
    }

    void explainSpeaksPlainlyWithoutJson()
    {
        const Scratch scratch;
        const QString path = scratch.write(u"a\x1b[2J.png"_s, plantedImage(red));
        const ProgramResult result = explainWith(toyModel(), {path, u"--tau=0.95"_s});
        VERIFY_CONTAINS(result.output, u"a?[2J.png\n");
        VERIFY_CONTAINS(result.output, u"out of distribution (τ = 0.9500)");
        VERIFY_CONTAINS(result.output, u"not to be trusted: Red thing");
        VERIFY_CONTAINS(result.output, u"Patch color: red, at x 320, y 96");
    }

    void explainGivesNoVerdictWithoutCalibration()
    {
        const Scratch scratch;
        Model model = toyModel();
        model.calibration.reset();
        const QJsonObject line =
            explainWith(model, {scratch.write(u"a.png"_s, plantedImage(red)), u"--json"_s}).objects().at(0);
        QVERIFY(line[u"tau"].isNull() && line[u"ood"].isNull() && line[u"p_correct"].isNull());
    }

    void trainWritesAModelThatExplains()
    {
        const FakeHub hub;
        const Scratch scratch;
        const QString dataset = writeToyDataset(scratch);
        const QString model = scratch.path(u"colours.safetensors"_s);
        const ProgramResult training =
            runProgram({u"train"_s, dataset, u"-o"_s, model, u"--backbone=toys/colour-net"_s});
        QCOMPARE(training.status, 0);
        VERIFY_CONTAINS(training.messages, u"Computing features: 100%");
        VERIFY_CONTAINS(training.output, u"Trained on 100 images of 5 classes");
        QCOMPARE(readModel(model).name, "colours");
        const QString image = dataset + u"/CUB_200_2011/images/002.Green/29.png";
        QCOMPARE(
            runProgram({u"explain"_s, image, u"--json"_s, u"--model"_s, model}).objects().at(0)[u"class"],
            u"002.Green"_s);

        // A failed training leaves the old model.
        const QByteArray before = readFile(model, 1 << 20);
        QCOMPARE(runProgram({u"train"_s, dataset, u"-o"_s, model, u"--backbone=toys/absent"_s}).status, 1);
        QCOMPARE(readFile(model, 1 << 20), before);
    }

    void trainTakesOwnDataAndLeavesNoState()
    {
        const Scratch scratch;
        const QString backbone =
            scratch.write(u"net.safetensors"_s, serializeSafetensors({.tensors = colourBackbone()}));
        const QString model = scratch.path(u"out/m.safetensors"_s);
        QDir().mkdir(scratch.path(u"out"_s));
        const QStringList arguments{u"train"_s, writeOwnDataset(scratch), u"-o"_s,
                                    model,      u"--backbone"_s,          backbone};
        VERIFY_CONTAINS(runProgram(arguments + QStringList{u"--dry-run"_s}).output,
                        u"5 seen classes and 1 unseen");
        QVERIFY(!QFile::exists(model));
        const ProgramResult result = runProgram(arguments + QStringList{u"--fine-tune"_s, u"--epochs=1"_s});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.output, u"Fine-tuning: the training loss was");
        QCOMPARE(QDir(scratch.path(u"out"_s)).entryList(QDir::AllEntries | QDir::NoDotAndDotDot),
                 QStringList{u"m.safetensors"_s});
    }

    void importWritesAModelThatExplains()
    {
        const Scratch scratch;
        const QString checkpoint =
            scratch.write(u"c.safetensors"_s, serializeSafetensors({.tensors = toyCheckpoint()}));
        const QString dataset = writeOwnDataset(scratch);
        const auto importAs = [&](const QString& model) {
            return runProgram({u"import"_s, checkpoint, u"--dataset"_s, dataset, u"-o"_s, model,
                               u"--pooling=average"_s, u"--gamma=0.1"_s});
        };
        VERIFY_CONTAINS(importAs(checkpoint).messages, u"would overwrite its own checkpoint");
        const QString model = scratch.path(u"m.safetensors"_s);
        const ProgramResult result = importAs(model);
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.output, u"No preset: average pooling, γ = 0.1.");
        const QJsonObject line =
            explainWith(readModel(model), {dataset + u"/green/03.png", u"--json"_s}).objects().at(0);
        QCOMPARE(line[u"class"], u"green"_s);
        QVERIFY(line[u"tau"].isNull()); // every image of the folder has trained it
    }

    void offlineItSaysWhichFileToFetch()
    {
        const FakeHub hub;
        qputenv("HF_HUB_OFFLINE", "1");
        const Scratch scratch;
        Model model = toyModel();
        model.embeddedBackbone.clear();
        model.hubBackbone = hub.file();
        const QString image = scratch.write(u"a.png"_s, plantedImage(red));
        const ProgramResult refused = explainWith(model, {image});
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.messages, u"apnscope fetch --from FILE");

        writeModel(scratch.path(u"m"_s), model);
        QCOMPARE(runProgram({u"fetch"_s, u"--model"_s, scratch.path(u"m"_s), u"--from"_s,
                             scratch.write(u"b"_s, hub.bytes())})
                     .status,
                 0);
        QCOMPARE(explainWith(model, {image}).status, 0);
    }

    void statusAndMessage_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        QTest::newRow("no path") << "explain" << 2 << "PATH is required";
        QTest::newRow("unknown option") << "explain a --fast" << 2 << "--fast";
        QTest::newRow("tau") << "explain a --tau nan" << 2 << "not a number from 0 to 1";
        QTest::newRow("device") << "explain a --device tpu" << 2 << "not auto, cpu, cuda or cuda:N";
        QTest::newRow("misplaced") << "--model m explain a" << 2 << "must come after the command";
        QTest::newRow("model name") << "train a -o photo.jpg" << 2 << "ends in .safetensors";
        QTest::newRow("no dataset") << "import a -o m.safetensors" << 2 << "--dataset is required";
        QTest::newRow("preset") << "import a --dataset d -o m.safetensors --preset cifar" << 2
                                << "cifar not in";
        QTest::newRow("gamma") << "import a --dataset d -o m.safetensors --gamma 7" << 2 << "from 0 to 1";
        QTest::newRow("idle epochs") << "train a -o m.safetensors --epochs 3" << 2 << "requires --fine-tune";
        QTest::newRow("idle preset") << "train a -o m.safetensors --preset cub" << 2
                                     << "requires --recipe published";
        QTest::newRow("absent GPU") << "explain a --device cuda:99" << 1 << "GPU";
        QTest::newRow("absent model") << "explain a --model absent" << 1 << "absent: there is no such file";
        QTest::newRow("no room") << "train a -o /absent/m.safetensors" << 1 << "cannot be written";
        QTest::newRow("no display") << "a.jpg" << 1 << "no display";
    }

    void statusAndMessage()
    {
        QFETCH(const QString, arguments);
        QFETCH(const QString, message);
        const ProgramResult result = runProgram(arguments.split(u' '));
        QTEST(result.status, "status");
        VERIFY_CONTAINS(result.messages, message);
        QCOMPARE(result.output, QString());
    }
};

APN_TEST(TestCommands, QApplication)
#include "test_commands.moc"

#include "core/datasets/list_file.h"
#include "core/files/file_io.h"
#include "core/model_files/model_file.h"
#include "core/runs/run_file.h"
#include "tests/support/held_file.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

#include <format>
#include <ranges>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QStringList scoreArguments(const Scratch& scratch, const QString& dataset, const QString& run,
                           const Model& model = toyModel())
{
    writeModel(scratch.path(u"m.safetensors"_s), model);
    return {u"score"_s,        dataset,         u"-o"_s,
            scratch.path(run), u"--model"_s,    scratch.path(u"m.safetensors"_s),
            u"--device=cpu"_s, u"--threads=2"_s};
}

QJsonObject evaluate(const QStringList& arguments)
{
    return runProgram(QStringList{u"evaluate"_s, u"--json"_s} + arguments).objects().value(0);
}

std::size_t rowCount(const QString& run)
{
    return RunFile(run, RunFile::Mode::Read).images().size();
}

} // namespace

class TestRunCommands : public QObject
{
    Q_OBJECT

private slots:
    void mergedShardsEqualOneRun()
    {
        const Scratch scratch;
        const QString dataset = writeToyDataset(scratch);
        scratch.write(u"toy/CUB_200_2011/images/001.Red/29.png"_s, "spoilt");
        const auto score = [&](const QString& run, const QString& options,
                               const Model& model = recalibratedToyModel()) {
            return runProgram(scoreArguments(scratch, dataset, run + u".apnrun", model) +
                              options.split(u' '));
        };
        const auto merge = [&](const QString& runs) {
            QStringList arguments{u"merge"_s, u"-o"_s, scratch.path(u"merged.apnrun"_s)};
            for (const QString& run : runs.split(u' ')) {
                arguments.append(scratch.path(run + u".apnrun"));
            }
            return runProgram(arguments);
        };
        score(u"whole"_s, u"--split=all"_s);
        for (const int number : {1, 2, 3}) {
            score(QString::number(number), u"--split=all --shard=%1/3"_s.arg(number));
        }
        score(u"other"_s, u"--split=all --shard=3/3"_s, toyModel());
        score(u"test"_s, u"--shard=3/3"_s);
        QCOMPARE(score(u"bad"_s, u"--shard=0/3"_s).status, 2);
        VERIFY_CONTAINS(score(u"1"_s, u"--split=all --shard=2/3"_s).messages, u"the run is shard 1/3");
        VERIFY_CONTAINS(runProgram({u"evaluate"_s, scratch.path(u"1.apnrun"_s), u"--resamples=0"_s}).messages,
                        u"only shard 1/3");
        VERIFY_CONTAINS(merge(u"1 3"_s).messages, u"these shards are missing: 2/3");
        VERIFY_CONTAINS(merge(u"1 2 2 3"_s).messages, u"it is shard 2/3, and so is");
        VERIFY_CONTAINS(merge(u"1 2 other"_s).messages, u"made by another model");
        VERIFY_CONTAINS(merge(u"1 2 test"_s).messages, u"another --split");
        VERIFY_CONTAINS(merge(u"1 whole"_s).messages, u"not a shard");
        Database(scratch.path(u"2.apnrun"_s), false).execute("DELETE FROM images WHERE id = 1");
        VERIFY_CONTAINS(merge(u"1 2 3"_s).messages, u"the shard is unfinished");
        score(u"2"_s, u"--split=all --shard=2/3"_s);
        VERIFY_CONTAINS(merge(u"3 1 2"_s).output, u"180 images from 3 shards");
        VERIFY_CONTAINS(merge(u"1 2 3"_s).messages, u"merge never replaces a run");

        const Database merged(scratch.path(u"merged.apnrun"_s), false);
        Statement(merged, "ATTACH ? AS whole").with(scratch.path(u"whole.apnrun"_s).toStdString()).step();
        for (const char* table : {"run", "images", "files", "probabilities", "peaks"}) {
            QVERIFY2(!Statement(
                          merged,
                          std::format("SELECT * FROM whole.{0} EXCEPT SELECT * FROM main.{0}", table).c_str())
                          .step(),
                     table);
        }
        // The first eight bytes of the SHA-256 of "abc" are BA7816BF8F01CFEA, which leaves 234 of 256.
        QVERIFY((Shard{.number = 235, .count = 256}.holds("abc")));
    }

    void scoreExportAndEvaluateAgree()
    {
        const Scratch scratch;
        const ProgramResult scoring =
            runProgram(scoreArguments(scratch, writeThings(scratch), u"things.apnrun"_s));
        QCOMPARE(scoring.status, 1);
        VERIFY_CONTAINS(scoring.messages, u"broken.png: this is not an image");
        VERIFY_CONTAINS(scoring.output, u"0 kept from before, 1 unreadable");
        QCOMPARE(runProgram(scoreArguments(scratch, writeWalls(scratch), u"walls.apnrun"_s)).status, 0);
        const QString run = scratch.path(u"things.apnrun"_s);
        const QString walls = u"--ood=" + scratch.path(u"walls.apnrun"_s);

        const QJsonObject ofRun = evaluate({run, walls});
        QCOMPARE(ofRun[u"n"], 8);
        QCOMPARE(ofRun[u"accuracy"], 5.0 / 8);
        QCOMPARE(ofRun[u"tau"], 0.7);
        QCOMPARE(ofRun[u"false_rejection"], 1.0 / 8);
        QCOMPARE(ofRun[u"seen"][u"class_accuracy"], ((3.0 / 5) + 0.5) / 2);
        QCOMPARE(ofRun[u"unseen"][u"zero_shot_accuracy"], 1);
        QCOMPARE(ofRun[u"ood"][0][u"name"], u"walls"_s);
        QCOMPARE(ofRun[u"ood"][0][u"detection_accuracy"], 9.0 / 11);
        QVERIFY(ofRun[u"sce"].isDouble() && ofRun[u"intervals"][u"sce"].isArray() &&
                ofRun[u"conventions"][u"ece"].isString());
        QCOMPARE(evaluate({run, walls}), ofRun);

        const QString table = scratch.path(u"things.csv"_s);
        QCOMPARE(runProgram({u"export"_s, run, u"-o"_s, table}).status, 0);
        QVERIFY(
            readFile(table, 1 << 20).startsWith("path,split,true_label,pred_label,confidence,attribute_1,"));
        const QJsonObject ofTable = evaluate({table, walls, u"--tau=0.7"_s});
        for (const char* key :
             {"n", "accuracy", "ece", "mce", "ace", "aurc", "harmonic_mean", "false_rejection", "ood"}) {
            QCOMPARE(ofTable[QLatin1StringView(key)], ofRun[QLatin1StringView(key)]);
        }
        QVERIFY(ofTable[u"sce"].isNull());
        VERIFY_CONTAINS(runProgram({u"evaluate"_s, run}).output,
                        u"Accuracy                        0.6250  [");
    }

    void evaluateSaysWhatItCannotGiveAndWhatWasFitted()
    {
        const Scratch scratch;
        QByteArray rows = "confidence\n";
        for (int index = 1; index <= 39; ++index) {
            rows += QByteArray::number(index) + "%\n";
        }
        const QString table = scratch.write(u"plain.csv"_s, rows);
        const QJsonObject plain = evaluate({table});
        for (const char* key : {"accuracy", "ece", "seen", "harmonic_mean", "tau", "false_rejection"}) {
            QVERIFY2(plain[QLatin1StringView(key)].isNull(), key);
        }
        const QJsonObject fitted = evaluate({table, u"--false-reject=0.05"_s});
        QCOMPARE(fitted[u"tau"], 0.02);
        QCOMPARE(fitted[u"tau_fitted_on_input"], true);
        VERIFY_CONTAINS(runProgram({u"evaluate"_s, table, u"--false-reject=0.01"_s}).messages,
                        u"39 images cannot set τ");
        QCOMPARE(runProgram({u"evaluate"_s, table, u"--false-reject=0.05"_s, u"--tau=0.5"_s}).status, 2);
    }

    void evaluateRefusesTwoModels()
    {
        const Scratch scratch;
        Model other = toyModel();
        other.classes.gamma = 0;
        const QString walls = writeWalls(scratch);
        runProgram(scoreArguments(scratch, walls, u"a.apnrun"_s));
        runProgram(scoreArguments(scratch, walls, u"b.apnrun"_s, other));
        const ProgramResult result =
            runProgram({u"evaluate"_s, scratch.path(u"a.apnrun"_s), u"--ood"_s, scratch.path(u"b.apnrun"_s)});
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.messages, u"made by another model");
    }

    void scoreTakesTheTestSplitAndResumesAfterKills()
    {
        const Scratch scratch;
        const QStringList arguments = scoreArguments(scratch, writeToyDataset(scratch), u"a.apnrun"_s);
        const QString run = scratch.path(u"a.apnrun"_s);
        QCOMPARE(runProgram(arguments).status, 0);
        QCOMPARE(rowCount(run), 55U);

        // test_faults.cpp has the kill in the middle of a write.
        const QStringList all = arguments + QStringList{u"--split=all"_s};
        for (const QString& image : {u"002.Green/10.jpg"_s, u"003.Blue/24.jpg"_s, u"005.Magenta/24.jpg"_s}) {
            const std::size_t before = rowCount(run);
            const HeldFile held(toyImage(scratch, image));
            QProcess process;
            process.start(programPath(), all);
            held.awaitReader();
            QTRY_COMPARE_GT_WITH_TIMEOUT(rowCount(run), before, 30'000);
            process.kill();
            process.waitForFinished();
            QCOMPARE_LT(rowCount(run), 180U);
        }
        VERIFY_CONTAINS(evaluate({run})[u"notes"][0].toString(), u"the run is unfinished");
        QCOMPARE(runProgram(all).status, 0);

        QCOMPARE(runProgram(scoreArguments(scratch, arguments[1], u"b.apnrun"_s) << u"--split=all"_s).status,
                 0);
        const auto exported = [&](const QString& name) {
            // Under one name, since the table has it.
            const QString same = scratch.write(u"same.apnrun"_s, bytesOf(scratch.path(name + u".apnrun")));
            runProgram({u"export"_s, same, u"-o"_s, scratch.path(u"out.csv"_s)});
            return bytesOf(scratch.path(u"out.csv"_s));
        };
        QCOMPARE(exported(u"a"_s), exported(u"b"_s));
    }

    void reproducesTheExactCases()
    {
        const QString folder = sharedData(u"metric-cases"_s);
        SKIP_WITHOUT(folder);
        const QJsonObject cases =
            QJsonDocument::fromJson(readFile(folder + u"/expected.json", 1 << 20))[u"cases"].toObject();
        QVERIFY(!cases.isEmpty());
        for (const QString& name : cases.keys()) {
            const QJsonValue expected = cases[name];
            const bool calibration = name.startsWith(u"cal_");
            const QJsonObject whole = evaluate({folder + u'/' + name});
            const QJsonValue actual = calibration ? QJsonValue(whole) : whole[u"ood"][0];
            for (const QString& key :
                 (calibration ? u"ece mce"_s : u"auroc average_precision fpr_at_95_tpr"_s).split(u' ')) {
                VERIFY_CLOSE(actual[key].toDouble(-1), expected[key][u"value"].toDouble(), 1e-9);
            }
            if (!calibration) {
                const QJsonValue others = expected[u"other_conventions"];
                VERIFY_CLOSE(actual[u"fpr_at_95_tpr_ood_positive"].toDouble(-1),
                             others[u"fpr95_ood_positive"].toDouble(), 1e-9);
                VERIFY_CLOSE(actual[u"average_precision_ood_positive"].toDouble(-1),
                             others[u"average_precision_ood_positive"].toDouble(), 1e-9);
            }
        }
    }

    void reproducesPublishedCalibration()
    {
        const QString folder = sharedData(u"published-predictions"_s);
        SKIP_WITHOUT(folder);
        for (const ListLine& line : readLines(folder + u"/expected.csv") | std::views::drop(1)) {
            const QStringList expected = line.text.split(u',');
            const QJsonObject actual = evaluate({folder + u'/' + expected[0], u"--resamples=0"_s});
            QCOMPARE(actual[u"n"], expected[1].toInt());
            VERIFY_CLOSE(actual[u"ece"].toDouble(), expected[3].toDouble(), 1e-8);
            VERIFY_CLOSE(actual[u"mce"].toDouble(), expected[4].toDouble(), 1e-8);
        }
    }
};

APN_TEST(TestRunCommands, QCoreApplication)
#include "test_run_commands.moc"

#include "core/files/file_io.h"
#include "core/model_files/model_file.h"
#include "core/runs/run_file.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QJsonArray>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// The toy things and walls, and a model to score them with.
struct Toys
{
    explicit Toys(const Model& toy = recalibratedToyModel()) { writeModel(model, toy); }

    ProgramResult score(const QString& dataset, const QString& into) const
    {
        return runProgram({u"score"_s, dataset, u"-o"_s, into, u"--model"_s, model});
    }
    QJsonObject evaluate(const QStringList& more = {}) const
    {
        return runProgram(QStringList{u"evaluate"_s, u"--json"_s, u"--resamples=0"_s, run} + more)
            .objects()
            .value(0);
    }

    Scratch scratch;
    QString model = scratch.path(u"m.safetensors"_s);
    QString things = writeThings(scratch);
    QString run = scratch.path(u"things.apnrun"_s);
};

QJsonObject prototype(const QJsonObject& evaluation, const QString& colour)
{
    for (const auto& attribute : evaluation[u"prototypes"][u"attributes"].toArray()) {
        if (attribute.toObject()[u"name"].toString().endsWith(colour)) {
            return attribute.toObject();
        }
    }
    return {};
}

} // namespace

class TestReviewCommands : public QObject
{
    Q_OBJECT

private slots:
    void explainGivesTheChanceTheSetAndTheReasons()
    {
        const Toys toys;
        const QStringList command{u"explain"_s, toys.things + u"/red_thing/red40.png", u"--model"_s,
                                  toys.model, u"--why"_s};
        const QJsonObject line = runProgram(command + QStringList{u"--json"_s, u"--rival=blue thing"_s,
                                                                  u"--deletion"_s, u"--maps"_s})
                                     .objects()
                                     .value(0);
        VERIFY_CLOSE(line[u"p_correct"].toDouble(), line[u"confidence"].toDouble() - 0.5, 1e-6);
        QCOMPARE(line[u"class_set"], QJsonArray{u"001.Red_thing"_s});
        QCOMPARE(line[u"scores"].toObject().size(), modelScores().size());
        QCOMPARE(line[u"why"][u"rival"], u"003.Blue_thing"_s);
        QCOMPARE(line[u"why"][u"contributions"][0][u"name"], u"has_patch_color::red"_s);
        QCOMPARE(line[u"why"][u"contributions"][0][u"map"].toArray().size(), 7);
        QCOMPARE(line[u"deletion"][u"hottest"][0], line[u"confidence"]);
        QCOMPARE(runProgram(command + QStringList{u"--json"_s, u"--coverage=0.99"_s})
                     .objects()
                     .value(0)[u"class_set"]
                     .toArray()
                     .size(),
                 3);
        VERIFY_CONTAINS(runProgram(command).output, u"Chance that this class is right: 0.");
        VERIFY_CONTAINS(runProgram(command + QStringList{u"--rival=cat"_s}).messages,
                        u"no class called \"cat\" (nearest: ");
    }

    void aRivalIsFoundWhateverItsScriptAndCase()
    {
        const Toys toys;
        Model model = toyModel();
        model.classes.names[2] = "Éider";
        writeModel(toys.model, model);
        const ProgramResult result =
            runProgram({u"explain"_s, toys.things + u"/red_thing/red40.png", u"--model"_s, toys.model,
                        u"--why"_s, u"--json"_s, u"--rival=éIDER"_s});
        QCOMPARE(result.objects().value(0)[u"why"][u"rival"], u"Éider"_s);
    }

    void evaluateComparesTheScoresAndAuditsThePrototypes()
    {
        const Toys toys;
        const QString walls = toys.scratch.path(u"walls.apnrun"_s);
        toys.score(toys.things, toys.run);
        toys.score(writeWalls(toys.scratch), walls);
        const QJsonObject result =
            toys.evaluate({u"--ood"_s, walls, u"--deletion=2"_s, u"--model"_s, toys.model});
        QCOMPARE(result[u"scores"][u"confidence"][u"ood"][0][u"auroc"], result[u"ood"][0][u"auroc"]);
        QCOMPARE(result[u"p_correct"][u"error_auroc"], result[u"error_auroc"]);
        QCOMPARE(result[u"p_correct"][u"method"], u"p_isotonic"_s);
        QVERIFY(result[u"scores"][u"energy"][u"ece"].isNull());
        QCOMPARE(result[u"deletion"][u"n"], 2);
        QCOMPARE(result[u"class_sets"][u"target"], 0.9);
        QCOMPARE_GE(result[u"class_sets"][u"coverage"].toDouble(), 5.0 / 8);

        // One of the two green patches is a red thing's, and one of the three walls is green.
        const QJsonObject ofGreen = prototype(result, u"green"_s);
        QCOMPARE(ofGreen[u"supplies"], 2.0 / 8);
        QCOMPARE(ofGreen[u"true_of_class"], 0.5);
        QCOMPARE(ofGreen[u"lets_ood_through"], 1.0 / 3);
        QCOMPARE(ofGreen[u"patches"][0][u"path"], u"Green Thing/green36.png"_s);
        QCOMPARE(ofGreen[u"patches"][2][u"dataset"], u"walls"_s);
        QVERIFY(ofGreen[u"on_part"].isNull());

        const QJsonObject byEnergy = toys.evaluate({u"--ood"_s, walls, u"--score=energy"_s});
        QCOMPARE(byEnergy[u"ood"][0][u"auroc"], result[u"scores"][u"energy"][u"ood"][0][u"auroc"]);
        QVERIFY(byEnergy[u"tau"].isNull());
        QCOMPARE(prototype(byEnergy, u"green"_s)[u"lets_ood_through"], 1.0 / 3);
        VERIFY_CONTAINS(runProgram({u"evaluate"_s, toys.run, u"--deletion=1"_s}).messages,
                        u"the model that made it");
        VERIFY_CONTAINS(runProgram({u"evaluate"_s, toys.run}).output, u"DUQ-style centroid");
    }

    void partPointsSayWhetherPeaksAreOnTheirPart()
    {
        const Toys toys;
        toys.score(toys.things, toys.run);
        const QJsonValue peak = runProgram({u"explain"_s, u"--json"_s, toys.things + u"/red_thing/red40.png",
                                            u"--model"_s, toys.model})
                                    .objects()
                                    .value(0)[u"attributes"][0][u"point"];
        toys.scratch.write(
            u"things/Part_Points.csv"_s,
            u"My points\nFile;Part;X;Y;Visible\n./red_thing/red40.png;Patch;%1,5;%2;yes\n\n"
            "red_thing\\red28.png;patch;999;999;1\nred_thing/red20.png;patch;0;0;0\nred_thing/grey.png;tail;1;1;1\n"_s
                .arg(qRound(peak[0].toDouble()))
                .arg(qRound(peak[1].toDouble()))
                .toUtf8());
        VERIFY_CONTAINS(toys.score(toys.things, toys.run).output, u"5 kept from before");
        QCOMPARE(prototype(toys.evaluate(), u"red"_s)[u"on_part"], 0.5);

        for (const auto& [table, fault] :
             {std::pair{"path,part,x\na,b,1", u"needs the columns path, part, x and y"},
              {"path,part,x,y\nred_thing/grey.png,b,1,", u"line 2: the row lacks"},
              {"path;part;x;y\nred_thing/grey.png;b;1,234;1", u"decimals or thousands"},
              {"path,part,x,y\nother.png,b,1,1", u"names none of the dataset's images"}}) {
            toys.scratch.write(u"things/Part_Points.csv"_s, table);
            VERIFY_CONTAINS(toys.score(toys.things, toys.run).messages, QStringView(fault));
        }
    }

    void figuresAndTablesTakeAnyScore()
    {
        const Toys toys;
        const QString output = toys.scratch.path(u"out.csv"_s);
        const auto written = [&](const QString& words, const QString& input) {
            const ProgramResult result =
                runProgram(words.split(u' ') << input << u"--model"_s << toys.model << u"-o"_s << output);
            return result.status == 0 ? QString::fromUtf8(readFile(output, 1 << 20)) : result.messages;
        };
        toys.score(toys.things, toys.run);
        VERIFY_CONTAINS(written(u"table scores"_s, toys.run), u"\nthings,mahalanobis,");
        VERIFY_CONTAINS(written(u"table recalibration"_s, toys.run), u"\nthings,p_temperature,8,");
        VERIFY_CONTAINS(written(u"table prototypes"_s, toys.run),
                        u"\nthings,has_patch_color::green,2,0.25,0.5,");
        VERIFY_CONTAINS(written(u"table contributions"_s, toys.things + u"/blue-thing"),
                        u",003.Blue_thing,001.Red_thing,has_patch_color::blue,");
        VERIFY_CONTAINS(written(u"figure risk-coverage --all-scores"_s, toys.run), u"\nDUQ-style centroid,");
        VERIFY_CONTAINS(written(u"figure reliability --recalibrated"_s, toys.run), u"\nrecalibrated,");
        VERIFY_CONTAINS(written(u"figure reliability --recalibrated"_s, u"--stored"_s),
                        u"recalibrated, as fitted");
        // Its τ is the lowest of the 20 stored chances.
        VERIFY_CONTAINS(written(u"figure cdf --score p_correct"_s, toys.run), u",1,0.20499");
        const QString table = toys.scratch.write(u"plain.csv"_s, "confidence,correct\n0.5,1");
        VERIFY_CONTAINS(written(u"figure cdf --score energy"_s, table),
                        u"not every image has the score energy");
    }

    void calibrateFitsAChanceOnTheUsersImages()
    {
        const Toys toys(toyModel());
        const QString output = toys.scratch.path(u"new.safetensors"_s);
        const QStringList command{u"calibrate"_s, toys.things, u"--model"_s, toys.model, u"-o"_s, output};
        VERIFY_CONTAINS(runProgram(command).messages, u"but calibration needs 20");
        for (int index = 0; index < 20; ++index) {
            toys.scratch.write(u"things/red_thing/%1.png"_s.arg(index),
                               patchImage({.width = 256, .height = 256}, {16, 16, 30 + index, 32},
                                          index < 15 ? red : green));
        }
        VERIFY_CONTAINS(runProgram(command).output, u"fitted on 27 images of seen classes and 1 of unseen");
        const Model model = readModel(output);
        QCOMPARE(model.calibration.value_or(ThresholdData()).heldOut.size(), 28U);
        QCOMPARE(model.calibration.value_or(ThresholdData()).ood.size(), 1U);
        QVERIFY(model.recalibration);
        QCOMPARE(model.heads, toyModel().heads);
    }

    void aRunOfVersion1OpensAndGrows()
    {
        const Toys toys(toyModel());
        toys.score(toys.things, toys.run);
        const QJsonObject before = toys.evaluate();
        Database(toys.run, false)
            .execute("ALTER TABLE images DROP edit; DROP TABLE embeddings; DROP TABLE sketches;"
                     "ALTER TABLE images DROP model_saw; ALTER TABLE images DROP copy_of_training;"
                     "ALTER TABLE images DROP scores; ALTER TABLE files DROP parts; DROP TABLE peaks;"
                     "UPDATE run SET info = json_remove(info, '$.traits', '$.recalibration'); PRAGMA "
                     "user_version = 1");
        QCOMPARE(toys.evaluate()[u"ece"], before[u"ece"]);
        QCOMPARE(toys.evaluate()[u"scores"].toObject().keys(),
                 (QStringList{u"class_probability"_s, u"confidence"_s}));
        toys.scratch.write(u"things/red_thing/new.png"_s, RgbImage::black({.width = 9, .height = 9}));
        VERIFY_CONTAINS(toys.score(toys.things, toys.run).output, u"9 scored");
        QCOMPARE(toys.evaluate()[u"n"], 9);
    }
};

APN_TEST(TestReviewCommands, QCoreApplication)
#include "test_review_commands.moc"

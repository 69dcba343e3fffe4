#include "core/files/file_io.h"
#include "core/images/decode.h"
#include "core/model_files/classifiers.h"
#include "core/model_files/model_hash.h"
#include "core/runs/database.h"
#include "core/runs/run_cache.h"
#include "core/runs/run_details.h"
#include "core/runs/score_source.h"
#include "core/runs/scoring.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>

#include <csignal>
#include <sys/resource.h>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// Brings the run up to date, and returns how many images went through the network.
std::size_t score(const QString& dataset, const QString& run, const Model& model = toyModel(),
                  const Job& job = {}, SplitChoice split = SplitChoice::Any)
{
    const auto shared = std::make_shared<const Model>(model);
    const auto classifier = openClassifier(shared);
    std::size_t count = 0;
    const auto network = [&](std::span<const RgbImage> crops, Detail detail) {
        count += crops.size();
        return classifier->run(crops, detail);
    };
    Scoring(openDataset(dataset), split, run, shared, job)
        .run(network, {.decoders = 2}, job, [](const std::vector<ScoredImage>&) {});
    return count;
}

/// By name, and without their ids, which depend on the order of scoring.
std::multimap<std::string, ScoredImage> rowsOf(const QString& run)
{
    std::multimap<std::string, ScoredImage> rows;
    for (ScoredImage image : RunFile(run, RunFile::Mode::Read).images()) {
        image.id = 0;
        rows.emplace(image.name, image);
    }
    return rows;
}

} // namespace

class TestScoring : public QObject
{
    Q_OBJECT

private slots:
    void aRunHoldsWhatExplainGives()
    {
        const Scratch scratch;
        const QString things = writeThings(scratch);
        const QString run = scratch.path(u"a.apnrun"_s);
        QCOMPARE(score(things, run), 8U);
        const auto rows = rowsOf(run);
        QCOMPARE(rows.find("Green Thing/broken.png")->second.error, "this is not an image");

        const ScoredImage& row = rows.find("red_thing/green34.png")->second;
        const Explanation explanation = openClassifier(std::make_shared<Model>(toyModel()))
                                            ->explain(readImage(things + u"/red_thing/green34.png"));
        VERIFY_CLOSE(row.confidence, explanation.confidence(), 1e-6);
        QCOMPARE(row.topAttributes[0], Green);
        QCOMPARE(std::tuple(row.trueClass, row.predictedClass, row.zeroShotClass, row.correctness),
                 std::tuple(0, 1, 2, Correctness::Wrong));

        const ScoreSet set = readScores(run).at(0).set;
        const Analysis analysis = analyse(std::make_shared<const RankedImages>(rankImages({set})));
        const ClassProbabilities softmax =
            readClassProbabilities(analysis, {{set.id, run}}).value_or(ClassProbabilities());
        QCOMPARE(softmax.values.rows, 8U);
        for (std::size_t index = 0; index < softmax.values.rows; ++index) {
            const ScoredImage& image = *analysis.labelled[index]->image;
            QCOMPARE(softmax.values.at(index, image.predictedClass), image.scores[Score::ClassProbability]);
        }
    }

    void rescoresOnlyWhatChanged()
    {
        const Scratch scratch;
        const QString things = writeThings(scratch);
        const QString run = scratch.path(u"a.apnrun"_s);
        score(things, run);
        QCOMPARE(score(things, run), 0U);

        QFile touched(things + u"/red_thing/red40.png");
        QVERIFY(touched.open(QIODevice::ReadWrite) &&
                touched.setFileTime(QDateTime::fromSecsSinceEpoch(1), QFile::FileModificationTime));
        QVERIFY(QFile::remove(things + u"/red_thing/grey.png"));
        const RgbImage blueImage = readImage(things + u"/blue-thing/blue32.png");
        for (const QString& name :
             {u"red_thing/red28.png"_s, u"Green Thing/broken.png"_s, u"aardvark/new.png"_s}) {
            scratch.write(u"things/" + name, blueImage);
        }
        QCOMPARE(score(things, run), 3U);
        score(things, scratch.path(u"fresh.apnrun"_s));
        QCOMPARE(rowsOf(run), rowsOf(scratch.path(u"fresh.apnrun"_s)));
    }

    void noticesNewContentOfTheSameSize()
    {
        const Scratch scratch;
        const QString run = scratch.path(u"a.apnrun"_s);
        scratch.write(u"set/a.bmp"_s, patchImage({.width = 32, .height = 32}, {0, 0, 32, 32}, red));
        score(scratch.path(u"set"_s), run);
        scratch.write(u"set/a.bmp"_s, patchImage({.width = 32, .height = 32}, {0, 0, 32, 32}, green));
        QCOMPARE(score(scratch.path(u"set"_s), run), 1U);
    }

    void newLabelsAndSplitsNeedNoRescoring()
    {
        const Scratch scratch;
        writeThings(scratch);
        const QString run = scratch.path(u"a.apnrun"_s);
        const QByteArray rows = "path,label,split\nthings/red_thing/red40.png,green "
                                "thing,test\nthings/red_thing/red20.png,,train\n";
        const QString table = scratch.write(u"list.csv"_s, rows);
        QCOMPARE(score(table, run, toyModel(), {}, SplitChoice::Test), 1U);
        QCOMPARE(rowsOf(run).begin()->second.correctness, Correctness::Wrong);
        scratch.write(u"list.csv"_s, QByteArray(rows).replace("green thing", "red thing"));
        QCOMPARE(score(table, run, toyModel(), {}, SplitChoice::Train), 1U);
        QCOMPARE(rowsOf(run).rbegin()->second.correctness, Correctness::Right);
    }

    void survivesBeingMoved()
    {
        const Scratch scratch;
        score(writeThings(scratch, u"old/things"_s), scratch.path(u"old/a.apnrun"_s));
        QVERIFY(QDir().rename(scratch.path(u"old"_s), scratch.path(u"new"_s)));
        QCOMPARE(readRunInfo(scratch.path(u"new/a.apnrun"_s)).imageFolder, scratch.path(u"new/things"_s));
        // A copy has new times.
        QCOMPARE(score(writeThings(scratch, u"copy"_s), scratch.path(u"new/a.apnrun"_s)), 0U);

        const auto cached = [&](const QString& name) {
            return cachedRunPath(scratch.path(u"cache"_s), openDataset(scratch.path(name)),
                                 modelHash(toyModel()));
        };
        score(scratch.path(u"copy"_s), cached(u"copy"_s));
        QVERIFY(QDir().rename(scratch.path(u"copy"_s), scratch.path(u"moved"_s)));
        QCOMPARE(score(scratch.path(u"moved"_s), cached(u"moved"_s)), 0U);
    }

    void neverMixesModelsOrDatasets()
    {
        const Scratch scratch;
        const QString things = writeThings(scratch);
        const QString run = scratch.path(u"a.apnrun"_s);
        score(things, run);
        const auto before = rowsOf(run);
        Model other = toyModel();
        other.classes.gamma = 0.3;
        VERIFY_CONTAINS(errorOf([&] { score(things, run, other); }), u"made by another model (Toy");
        VERIFY_CONTAINS(errorOf([&] { score(writeWalls(scratch), run); }),
                        u"the run belongs to another dataset");
        QCOMPARE(rowsOf(run), before);

        Model recalibrated = toyModel();
        recalibrated.name = "Renamed";
        recalibrated.calibration.reset();
        QCOMPARE(score(things, run, recalibrated), 0U);
    }

    void refusesOtherFilesAndASecondWriter()
    {
        const Scratch scratch;
        const QString things = writeThings(scratch);
        const QByteArray letter(500, 'x');
        VERIFY_CONTAINS(errorOf([&] { score(things, scratch.write(u"letter.apnrun"_s, letter)); }),
                        u"this is not a run");
        QCOMPARE(readFile(scratch.path(u"letter.apnrun"_s), 999), letter);

        const QString run = scratch.path(u"a.apnrun"_s);
        score(things, run);
        {
            const RunFile writer(run, RunFile::Mode::Write);
            VERIFY_CONTAINS(errorOf([&] { score(things, run); }), u"another process is scoring");
            QCOMPARE(rowsOf(run).size(), 9U);
        }
        Database(run, false).execute("UPDATE images SET predicted_class = 3");
        VERIFY_CONTAINS(errorOf([&] { rowsOf(run); }), u"the run is damaged");
        Database(run, false).execute("PRAGMA user_version = 99");
        VERIFY_CONTAINS(errorOf([&] { rowsOf(run); }), u"format version 99, which is newer");
    }

    void goesOnAfterAFailureOfTheNetwork()
    {
        const Scratch scratch;
        const QString run = scratch.path(u"a.apnrun"_s);
        const auto model = std::make_shared<const Model>(toyModel());
        const auto classifier = openClassifier(model);
        Scoring scoring(openDataset(writeThings(scratch)), SplitChoice::Any, run, model, {});
        std::size_t handedOver = 0;
        const auto count = [&](const std::vector<ScoredImage>& images) { handedOver += images.size(); };
        int batches = 0;
        const auto failing = [&](std::span<const RgbImage> crops, Detail detail) {
            return ++batches < 3 ? classifier->run(crops, detail) : throw Error({}, "the GPU is gone");
        };
        VERIFY_CONTAINS(errorOf([&] { scoring.run(failing, {.batchSize = 2}, {}, count); }),
                        u"the GPU is gone");
        QCOMPARE(handedOver, 4U);
        QCOMPARE(rowsOf(run).size(), 4U);
        scoring.run(classifier->runner(), {}, {}, count);
        QCOMPARE(handedOver, 9U);
        QCOMPARE(rowsOf(run).size(), 9U);
    }

    void resumesAfterAFullDisk()
    {
        const Scratch scratch;
        const QString dataset = writeToyDataset(scratch);
        const QString run = scratch.path(u"a.apnrun"_s);
        // A limit on the size of files makes writes fail as a full disk does.
        rlimit usual{};
        QVERIFY(getrlimit(RLIMIT_FSIZE, &usual) == 0 && std::signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
        const rlimit tight{.rlim_cur = 65'000, .rlim_max = usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, &tight);
        const QString message = errorOf([&] { score(dataset, run); });
        setrlimit(RLIMIT_FSIZE, &usual);
        VERIFY_CONTAINS(message, u"what was scored so far is kept");

        const std::size_t kept = rowsOf(run).size();
        QVERIFY(kept > 0 && kept < 180);
        QCOMPARE(score(dataset, run), 180 - kept);
        score(dataset, scratch.path(u"fresh.apnrun"_s));
        QCOMPARE(rowsOf(run), rowsOf(scratch.path(u"fresh.apnrun"_s)));
    }

    void aRunOfAProgramWithOtherScoresKeepsThoseThatBothHave()
    {
        const Scratch scratch;
        const QString things = writeThings(scratch);
        const QString run = scratch.path(u"a.apnrun"_s);
        score(things, run);
        const ScoreValues before = rowsOf(run).find("red_thing/red40.png")->second.scores;
        Database(run, true).execute(R"(UPDATE run SET info = replace(info, '"entropy"', '"of_the_future"'))");
        ScoreValues expected = before;
        expected.set(Score::Entropy, std::nullopt);
        QVERIFY(expected != before);
        QVERIFY(rowsOf(run).find("red_thing/red40.png")->second.scores == expected);

        // New rows get this program's scores, beside the old ones.
        scratch.write(u"things/red_thing/copy.png"_s, bytesOf(things + u"/red_thing/red40.png"));
        QCOMPARE(score(things, run), 1U);
        QVERIFY(rowsOf(run).find("red_thing/red40.png")->second.scores == expected);
        QVERIFY(rowsOf(run).find("red_thing/copy.png")->second.scores == before);
    }
};

APN_TEST(TestScoring, QCoreApplication)
#include "test_scoring.moc"

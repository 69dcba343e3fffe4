// The user's γ, candidates and crop, in the commands.

#include "core/model_files/model_file.h"
#include "core/model_files/model_hash.h"
#include "core/runs/built_in_model.h"
#include "core/runs/run_file.h"
#include "tests/support/program.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QJsonArray>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

struct ToyFiles : Scratch
{
    explicit ToyFiles(const Model& model = recalibratedToyModel())
    {
        writeModel(path(u"model.safetensors"_s), model);
    }

    ProgramResult run(const QStringList& arguments) const
    {
        return runProgram(arguments + QStringList{u"--model"_s, path(u"model.safetensors"_s)});
    }

    QJsonObject explain(const QString& image, const QStringList& options = {}) const
    {
        return run(QStringList{u"explain"_s, image, u"--json"_s} + options).objects().value(0);
    }

    /// A red patch in the centre crop.
    QString redImage() const
    {
        return write(u"red.png"_s, patchImage({.width = 256, .height = 256}, {110, 110, 36, 36}, red));
    }
};

} // namespace

class TestChoices : public QObject
{
    Q_OBJECT

private slots:
    void theChancesAddUpAndDoNotDependOnGamma()
    {
        const ToyFiles toys;
        const QString image = toys.redImage();
        const QJsonObject own = toys.explain(image);
        const QJsonArray others = own[u"runners_up"].toArray();
        QCOMPARE(own[u"verdict"], u"familiar"_s);
        QCOMPARE(own[u"decided_by_gamma"], false);
        VERIFY_CLOSE(own[u"p_correct"].toDouble() + others[0][u"chance"].toDouble() +
                         others[1][u"chance"].toDouble(),
                     1, 1e-6);

        const QJsonObject pushed = toys.explain(image, {u"--gamma=1"_s});
        QCOMPARE(pushed[u"class"], u"003.Blue_thing"_s);
        QCOMPARE(pushed[u"decided_by_gamma"], true);
        VERIFY_CLOSE(pushed[u"p_correct"].toDouble(), others[0][u"chance"].toDouble(), 1e-6);
        QCOMPARE(toys.explain(image, {u"--gamma=1"_s, u"--candidates=seen"_s})[u"class"], u"001.Red_thing"_s);
    }

    void anImageWhoseClassIsNoCandidateIsLikeNone()
    {
        Model model = recalibratedToyModel();
        Recalibration recalibration = model.recalibration.value_or(Recalibration());
        recalibration.leastFit = 0.5;
        model.recalibration = recalibration;
        const ToyFiles toys(model);
        const QString image = toys.redImage();
        const QString list = toys.write(u"list.txt"_s, "\xEF\xBB\xBFgreen thing\r\n\r\n Blue_Thing \r\n");
        QCOMPARE(toys.explain(image)[u"verdict"], u"familiar"_s);
        const QJsonObject without = toys.explain(image, {u"--candidates"_s, list});
        QCOMPARE(without[u"verdict"], u"no_class"_s);
        QCOMPARE(without[u"runners_up"].toArray().size(), 1);
        QCOMPARE(toys.explain(image, {u"--tau=0.99"_s})[u"verdict"], u"ood"_s);
        VERIFY_CONTAINS(toys.run({u"explain"_s, image, u"--candidate=grean thing"_s}).messages,
                        u"no class called \"grean thing\" (nearest");
    }

    void aRunGivesWhatScoringAgainWouldAndStaysAsItIs()
    {
        Model model = toyModel();
        const ToyFiles toys(model);
        const QString things = writeThings(toys);
        const auto accuracy = [&](const QString& name, const QStringList& options) {
            toys.run({u"score"_s, things, u"-o"_s, toys.path(name)});
            const QByteArray before = bytesOf(toys.path(name));
            const QString table = toys.path(u"t.md"_s);
            runProgram(QStringList{u"table"_s, u"accuracy"_s, toys.path(name), u"-o"_s, table} + options);
            return bytesOf(toys.path(name)) == before ? QString::fromUtf8(bytesOf(table)) : QString();
        };
        VERIFY_CONTAINS(accuracy(u"a.apnrun"_s, {}), u" 62.50 |\n");
        const QString chosen = accuracy(u"a.apnrun"_s, {u"--gamma=1"_s});
        VERIFY_CONTAINS(chosen, u" 12.50 |\n");
        VERIFY_CONTAINS(chosen, u"chosen with γ = 1");
        model.classes.gamma = 1;
        writeModel(toys.path(u"model.safetensors"_s), model);
        VERIFY_CONTAINS(accuracy(u"b.apnrun"_s, {}), u" 12.50 |\n");

        const QString table = toys.write(u"theirs.csv"_s, "confidence,correct\n0.9,1\n");
        VERIFY_CONTAINS(runProgram({u"evaluate"_s, table, u"--gamma=0"_s}).messages,
                        u"need a run or a dataset");
    }

    void aRunFollowsTheSubjectAsExplainDoesAndKeepsItsCrop()
    {
        Model model = toyModel();
        model.subjectLevel = 0.55;
        const ToyFiles toys(model);
        const QString image =
            toys.write(u"set/far.png"_s, patchImage({.width = 512, .height = 256}, {10, 20, 80, 80}, red));
        const QJsonObject found = toys.explain(image);
        QCOMPARE(found[u"verdict"], u"familiar"_s);
        QCOMPARE_LT(found[u"crop"][u"left"].toDouble(), 20);
        QCOMPARE(toys.explain(image, {u"--crop=centre"_s})[u"verdict"], u"ood"_s);
        QCOMPARE(toys.explain(image, {u"--crop-box=0,0,128"_s})[u"crop"][u"width"].toDouble(), 128);

        const QString run = toys.path(u"set.apnrun"_s);
        const QStringList score{u"score"_s, toys.path(u"set"_s), u"-o"_s, run};
        QCOMPARE(toys.run(score).status, 0);
        VERIFY_CLOSE(RunFile(run, RunFile::Mode::Read).images().at(0).confidence,
                     found[u"confidence"].toDouble(), 1e-6);
        VERIFY_CONTAINS(toys.run(score + QStringList{u"--crop=centre"_s}).messages,
                        u"the run's crops follow the subject");
    }

    void aRunOfTheReleasedBirdModelFindsIt()
    {
        // What the released program writes into its runs.
        const std::string released = "f92ea260c61478dc66618c70749892be91665693322c25dbdb043affb3f2de41";
        QCOMPARE(modelHash(readModel(smallModelPath())), released);
        const Scratch scratch;
        const QString run = scratch.path(u"birds.apnrun"_s);
        QCOMPARE(builtInModelFor({run}), defaultModelPath());
        RunFile(run, RunFile::Mode::Write).update({.modelHash = released}, {}, {});
        QCOMPARE(builtInModelFor({scratch.path(), run}), smallModelPath());
    }
};

APN_TEST(TestChoices, QCoreApplication)
#include "test_choices.moc"

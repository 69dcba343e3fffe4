// Commands overwrite and drop nothing that the user did not give up.

#include "core/files/file_io.h"
#include "core/runs/run_file.h"
#include "tests/support/desk.h"
#include "tests/support/held_file.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_model.h"

#include <QDir>
#include <QJsonArray>
#include <QProcess>

#include <csignal>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

constexpr QStringView score = u"score own -o own.apnrun --model m.safetensors";

QStringList allFiles(const QString& folder = u"."_s)
{
    return QDir(folder).entryList(QDir::Files | QDir::Hidden);
}

/// Makes own/blue unreachable in the way that the row names.
void hideBlue()
{
    const QByteArray way = QTest::currentDataTag();
    if (way == "no permission") {
        QFile::setPermissions(u"own/blue"_s, {});
        return;
    }
    QDir().rename(u"own/blue"_s, u"share"_s);
    if (way.contains("mount point")) {
        QDir().mkdir(u"own/blue"_s);
        if (way.contains("marker")) {
            writeFile(u"own/blue/NOT_MOUNTED"_s, {});
        }
    } else {
        QFile::link(u"/no/such/share"_s, u"own/blue"_s);
    }
}

} // namespace

class TestKeptWork : public QObject
{
    Q_OBJECT

private slots:
    void whatCannotBeReadIsNotGone_data()
    {
        QTest::addColumn<int>("unused");
        for (const char* way : {"no permission", "an empty mount point", "a mount point with a marker",
                                "a link that leads nowhere"}) {
            QTest::newRow(way) << 0;
        }
    }

    void whatCannotBeReadIsNotGone()
    {
        const Desk desk;

        hideBlue();
        const ProgramResult scored = Desk::run(score.toString(), {.obeysPermissions = true});
        const ProgramResult trained =
            Desk::run(u"train own --backbone net.safetensors -o t.safetensors"_s, {.obeysPermissions = true});
        QFile::setPermissions(u"own/blue"_s, QFile::permissions(u"own"_s));

        QCOMPARE(scored.status, 1);
        VERIFY_CONTAINS(scored.messages, u"25 of the run's images cannot be reached");
        const QJsonObject after = Desk::evaluate(u"own.apnrun"_s);
        QCOMPARE(after[u"n"], 125);
        VERIFY_CONTAINS(after[u"notes"][0].toString(), u"25 images of own could not be reached");
        VERIFY_CONTAINS(trained.messages, u"own/blue: the folder is empty or cannot be read");
        QVERIFY(trained.status == 1 && !QFile::exists(u"t.safetensors"_s));
    }

    void aDeletedFolderIsGone()
    {
        const Desk desk;
        QDir(u"own/blue"_s).removeRecursively();
        QCOMPARE(Desk::run(score.toString()).status, 0);
        QCOMPARE(Desk::evaluate(u"own.apnrun"_s)[u"n"], 100);
    }

    void aFileThatHasMovedDoesNotCountTwice()
    {
        const Desk desk;
        for (const QString& name : allFiles(u"own/blue"_s)) {
            QFile::rename(u"own/blue/" + name, u"own/red/blue" + name);
        }
        QCOMPARE(Desk::run(score.toString()).status, 0);
        QCOMPARE(Desk::evaluate(u"own.apnrun"_s)[u"n"], 125);
    }

    void aClassWhoseFilesCannotBeReadDoesNotBecomeUnseen()
    {
        const Desk desk;
        for (const QString& name : allFiles(u"own/blue"_s)) {
            QFile::setPermissions(u"own/blue/" + name, {});
        }
        VERIFY_CONTAINS(
            Desk::run(u"train own --backbone net.safetensors -o t.safetensors"_s, {.obeysPermissions = true})
                .messages,
            u"no training image of these classes can be read: blue");
    }

    void noCommandWritesOverAnInput_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("output");
        QTest::newRow("the list of images") << "export list.apnrun" << "list.csv";
        QTest::newRow("a link to it") << "export list.apnrun" << "link.csv";
        QTest::newRow("the list, by a table") << "table metrics list.apnrun" << "list.csv";
        QTest::newRow("the attributes") << "export own.apnrun" << "own/attributes.csv";
        QTest::newRow("an image") << "figure cdf own.apnrun" << "own/red/00.png";
    }

    void noCommandWritesOverAnInput()
    {
        QFETCH(const QString, command);
        QFETCH(const QString, output);
        const Desk desk;
        desk.scratch.write(u"list.csv"_s, "path,label\nown/red/00.png,red thing\n");
        QFile::link(u"list.csv"_s, u"link.csv"_s);
        Desk::run(u"score list.csv --model m.safetensors -o list.apnrun"_s);
        const QByteArray before = bytesOf(output);
        VERIFY_CONTAINS(Desk::run(command + u" -o " + output).messages, u"would replace its own input");
        QCOMPARE(bytesOf(output), before);
    }

    void aReportReplacesOnlyWhatAReportWrote()
    {
        const Desk desk;
        desk.scratch.write(u"in.csv"_s, "confidence,correct\n0.9,1\n0.6,0\n");
        desk.scratch.write(u"out.csv"_s, "confidence\n0.5\n");
        QCOMPARE(Desk::run(u"report in.csv --ood out.csv -o paper"_s).status, 0);
        desk.scratch.write(u"paper/notes.txt"_s, "mine");
        desk.scratch.write(u"paper/ood.md"_s, "edited");
        QCOMPARE(Desk::run(u"report in.csv -o paper"_s).status, 0);
        QCOMPARE(QDir(u"paper"_s).entryList({u"ood.*"_s, u"notes.*"_s}),
                 (QStringList{u"notes.txt"_s, u"ood.md"_s}));

        // Neither a file of the user's with a report's name, nor one that they have changed.
        VERIFY_CONTAINS(Desk::run(u"report in.csv --ood out.csv -o paper"_s).messages,
                        u"ood.md: this file is not");
        desk.scratch.write(u"paper/report.tex"_s, "edited");
        QCOMPARE(Desk::run(u"report in.csv -o paper"_s).status, 1);
        QCOMPARE(bytesOf(u"paper/report.tex"_s), "edited");
    }

    void aLockFromAnotherMachineMeansNothing()
    {
        const Desk desk;
        desk.scratch.write(u"own.apnrun.lock"_s, "4242\napnscope\nnode17\n0123456789abcdef\n\n");
        QCOMPARE(Desk::run(score.toString()).status, 0);
        QVERIFY(!QFile::exists(u"own.apnrun.lock"_s));
    }

    void sigtermEndsAScoringCleanly()
    {
        const Desk desk;
        QFile::remove(u"own.apnrun"_s);
        const QStringList before = allFiles();
        HeldFile held(u"own/green/20.jpg"_s);
        QProcess process;
        process.start(programPath(), QString(score.toString() + u" --device cpu --threads 2").split(u' '));
        held.awaitReader();
        process.terminate();
        held.release();
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 128 + SIGTERM);
        QCOMPARE(process.exitStatus(), QProcess::NormalExit);
        QCOMPARE(allFiles().size(), before.size() + 1);
        const ProgramResult resumed = Desk::run(score.toString());
        QVERIFY2(resumed.status == 0 && !resumed.output.contains(u" 0 kept"), qPrintable(resumed.output));
    }

    void aMergeLeavesNothingBehind()
    {
        const Desk desk;
        for (const int shard : {1, 2}) {
            Desk::run(u"score own --model m.safetensors --shard %1/2 -o %1.apnrun"_s.arg(shard));
        }
        VERIFY_CONTAINS(Desk::run(u"export 1.apnrun -o 1.csv"_s).messages, u"only shard 1/2");
        VERIFY_CONTAINS(Desk::run(u"evaluate 1.csv"_s).output, u"only shard 1/2");
        Desk::run(u"table scores 1.apnrun -o 1.tex"_s);
        VERIFY_CONTAINS(QString::fromUtf8(bytesOf(u"1.tex"_s)), u"only shard 1/2");

        const QStringList before = allFiles();
        const QString merge = u"merge 1.apnrun 2.apnrun -o merged.apnrun"_s;
        VERIFY_CONTAINS(Desk::run(merge, {.fileBytes = 30'000}).messages,
                        u"merged.apnrun: the run cannot be");
        QCOMPARE(allFiles(), before);
        QCOMPARE(Desk::run(merge, {.fileBytes = 30'000, .killedThere = true}).status, -1);
        QCOMPARE(Desk::run(merge).status, 0);
        QVERIFY(QFile::remove(u"merged.apnrun"_s));
        QCOMPARE(allFiles(), before);
    }

    void scoresOfAnotherPipelineAreMadeAgain()
    {
        const Desk desk;
        QCOMPARE(Desk::evaluate(u"own.apnrun"_s)[u"precision"].toArray(), QJsonArray{u"float32"_s});
        RunInfo info = readRunInfo(u"own.apnrun"_s);
        info.pipeline = pipelineVersion + 1;
        RunFile(u"own.apnrun"_s, RunFile::Mode::Write).update(info, {}, {});
        VERIFY_CONTAINS(Desk::run(u"evaluate own.apnrun"_s).output, u"gives other scores. Score it again.");
        VERIFY_CONTAINS(Desk::run(score.toString()).output, u"125 scored");
        VERIFY_CONTAINS(Desk::run(score.toString()).output, u"125 kept");

        // Of an earlier one's, only those that are now decoded in another way.
        desk.scratch.write(u"own/red/more.png"_s, encoded(lopsided(), "bmp"));
        VERIFY_CONTAINS(Desk::run(score.toString()).output, u"1 scored");
        info = readRunInfo(u"own.apnrun"_s);
        info.pipeline = pipelineVersion - 1;
        RunFile(u"own.apnrun"_s, RunFile::Mode::Write).update(info, {}, {});
        const QString updated = Desk::run(score.toString()).output;
        QVERIFY2(updated.contains(u": 1 scored") && updated.contains(u"125 kept"), qPrintable(updated));
    }
};

APN_TEST(TestKeptWork, QCoreApplication)
#include "test_kept_work.moc"

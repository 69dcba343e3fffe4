// Commands that are killed, run out of disk or meet each other. test_run_commands.cpp has the kills during
// scoring.

#include "core/model_files/hub_cache.h"
#include "core/model_files/model_file.h"
#include "core/runs/run_file.h"
#include "core/weights/safetensors.h"
#include "tests/support/desk.h"
#include "tests/support/fake_hub.h"
#include "tests/support/held_file.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>
#include <QProcess>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

class TestFaults : public QObject
{
    Q_OBJECT

private slots:

    void aBrokenWriteLeavesTheOldFile_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("output");
        QTest::newRow("export") << "export own.apnrun" << "old.csv";
        QTest::newRow("table") << "table attributes own --model m.safetensors" << "old.tex";
        QTest::newRow("PDF") << "figure cdf own.apnrun" << "old.pdf";
        QTest::newRow("PNG") << "figure explanation own/red/00.png --model m.safetensors" << "old.png";
        QTest::newRow("model") << "import theirs.safetensors --dataset own --pooling max --gamma 0"
                               << "old.safetensors";
    }

    void aBrokenWriteLeavesTheOldFile()
    {
        QFETCH(const QString, command);
        QFETCH(const QString, output);
        const Desk desk;
        const QString line = command + u" -o " + output;
        QCOMPARE(Desk::run(line).status, 0);
        const QByteArray old = bytesOf(output);
        const QStringList files = QDir().entryList();

        const ProgramResult full = Desk::run(line, {.fileBytes = old.size() / 2});
        QCOMPARE(full.status, 1);
        VERIFY_CONTAINS(full.messages, QString(output + u": the file cannot be written"));
        VERIFY_CONTAINS(full.messages, u"has room");
        QCOMPARE(QDir().entryList(), files);
        QCOMPARE(Desk::run(line, {.fileBytes = old.size() / 2, .killedThere = true}).status, -1);
        QVERIFY(bytesOf(output) == old);
        QCOMPARE(Desk::run(line).status, 0);
    }

    void scoringGoesOnAfterAFullDiskOrAKillInAWrite()
    {
        const Desk desk;
        const QString score = u"score own -o second.apnrun --model m.safetensors --device cpu --threads 2"_s;
        const qint64 tooSmall = QFileInfo(u"own.apnrun"_s).size() - 12'000;
        VERIFY_CONTAINS(Desk::run(score, {.fileBytes = tooSmall}).messages, u"make room and score again");
        QCOMPARE(Desk::run(score, {.fileBytes = tooSmall + 4096, .killedThere = true}).status, -1);
        const ProgramResult resumed = Desk::run(score);
        QCOMPARE(resumed.status, 0);
        QVERIFY2(!resumed.output.contains(u" 0 kept"), qPrintable(resumed.output));
        const auto eceOf = [](const QString& run) {
            return Desk::run(u"evaluate --json --resamples=0 " + run).objects().value(0)[u"ece"].toDouble(-1);
        };
        QCOMPARE(eceOf(u"second.apnrun"_s), eceOf(u"own.apnrun"_s));
    }

    void aTrainingEndsTheSameAfterKillsAndAFullDisk()
    {
        const Desk desk;
        const QString train = u"train own --backbone net.safetensors --name toy -o "_s;

        QCOMPARE(Desk::run(train + u"whole.safetensors").status, 0);

        const QString broken = train + u"broken.safetensors";
        VERIFY_CONTAINS(Desk::run(broken, {.fileBytes = 1024}).messages, u"has room");
        {
            const HeldFile held(u"own/yellow/24.jpg"_s);
            QProcess process;
            // With the cache of the runs above, it first opens the file for its features.
            QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
            environment.insert(u"XDG_CACHE_HOME"_s, desk.scratch.path(u".cache"_s));
            process.setProcessEnvironment(environment);
            process.start(programPath(), broken.split(u' '));
            held.awaitReader();
            process.kill();
            process.waitForFinished();
        }
        // The model is the largest file that it writes.
        QCOMPARE(Desk::run(broken,
                           {.fileBytes = QFileInfo(u"whole.safetensors"_s).size() - 1, .killedThere = true})
                     .status,
                 -1);
        QVERIFY(!QFile::exists(u"broken.safetensors"_s));
        const ProgramResult resumed = Desk::run(broken);
        QVERIFY2(resumed.status == 0 && !resumed.messages.contains(u"Fitting the prototypes"),
                 qPrintable(resumed.messages));
        QVERIFY(bytesOf(u"broken.safetensors"_s) == bytesOf(u"whole.safetensors"_s));
    }

    void aBrokenDownloadLeavesNothingInTheWay()
    {
        FakeHub hub;
        const Scratch scratch;
        Model model = toyModel();
        model.embeddedBackbone.clear();
        model.hubBackbone = hub.file();
        writeModel(scratch.path(u"m.safetensors"_s), model);
        const QStringList fetch{u"fetch"_s, u"--model"_s, scratch.path(u"m.safetensors"_s)};

        hub.setBehaviour(FakeHub::Behaviour::Stall);
        QProcess process;
        process.start(programPath(), fetch);
        QTRY_VERIFY_WITH_TIMEOUT(hub.requestCount() > 0, 60'000);
        process.kill();
        process.waitForFinished();
        hub.setBehaviour(FakeHub::Behaviour::Serve);
        VERIFY_CONTAINS(runProgram(fetch, {.fileBytes = 1024}).messages, u"has room");
        QCOMPARE(runProgram(fetch, {.fileBytes = 1024, .killedThere = true}).status, -1);
        QVERIFY(!QFile::exists(cachePath(hub.file())));
        QCOMPARE(runProgram(fetch).status, 0);
        QVERIFY(bytesOf(cachePath(hub.file())) == hub.bytes());
    }

    void aRunHasOneWriterAndAnyReaders()
    {
        const Desk desk;
        const QString score = u"score own -o own.apnrun --model m.safetensors"_s;
        {
            const RunFile writer(u"own.apnrun"_s, RunFile::Mode::Write);
            VERIFY_CONTAINS(Desk::run(score).messages,
                            u"another process is scoring into this run. Wait for it.");
            QCOMPARE(Desk::run(u"export own.apnrun -o all.csv"_s).status, 0);
        }
        VERIFY_CONTAINS(Desk::run(score).output, u"125 kept from before");
    }

    void newerOrDamagedFilesAreNamedAndLeftAlone()
    {
        const Desk desk;
        desk.scratch.write(u"cut.apnrun"_s, bytesOf(u"own.apnrun"_s).first(10'000));
        Database(u"own.apnrun"_s, false).execute("PRAGMA user_version = 99");
        desk.scratch.write(u"new.safetensors"_s,
                           serializeSafetensors({.metadata = {{"apnscope", R"({"format_version": 99})"}}}));
        desk.scratch.write(u"new.apnspace"_s, R"({"format_version": 99})");
        const QString update = u"Update APN Scope."_s;
        for (const auto& [command, file, advice] :
             {std::tuple{u"score own --model m.safetensors -o "_s, u"own.apnrun"_s, update},
              {u"explain own --model "_s, u"new.safetensors"_s, update},
              {u"remake "_s, u"new.apnspace"_s, update},
              {u"score own --model m.safetensors -o "_s, u"cut.apnrun"_s,
               u"the run is damaged. Delete it"_s}}) {
            const QByteArray before = bytesOf(file);
            const ProgramResult result = Desk::run(command + file);
            QCOMPARE(result.status, 1);
            VERIFY_CONTAINS(result.messages, advice);
            QVERIFY(bytesOf(file) == before);
        }
    }
};

APN_TEST(TestFaults, QCoreApplication)
#include "test_faults.moc"

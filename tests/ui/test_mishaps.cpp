// What happens under an open window, and closing it in the middle of a job. test_first_start.cpp has the
// backbone's download.

#include "core/files/file_io.h"
#include "core/importing/checkpoint_import.h"
#include "core/model_files/model_file.h"
#include "core/runs/run_file.h"
#include "core/weights/safetensors.h"
#include "tests/support/fake_archive_server.h"
#include "tests/support/held_file.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/widgets/models/training_wizard.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDir>
#include <QLineEdit>
#include <QMessageBox>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QString cachedRun(const WindowFixture& app)
{
    return app.state.openSets.sets().front().source.runPath;
}

/// Opens the wizard, and starts to train on the user's colours into own.safetensors.
const TrainingSession& startTraining(WindowFixture& app, const Scratch& home)
{
    app.action(u"Train on Your Data…"_s)->trigger();
    auto* wizard = app.find<TrainingWizard>();
    for (const auto& [field, name] :
         {std::pair{"trainDataset", u"own"_s}, {"trainBackbone", u"net.safetensors"_s}}) {
        app.find<QLineEdit>(field)->setText(home.path(name));
        if (QTest::qWaitFor([&] { return wizard->button(QWizard::NextButton)->isEnabled(); })) {
            wizard->next();
        }
    }
    return wizard->session();
}

} // namespace

class TestMishaps : public QObject
{
    Q_OBJECT

private slots:
    void deletedImagesKeepTheirScoresAndAreNamed()
    {
        WindowFixture app;
        const QString things = writeThings(app.scratch);
        app.openPath(things);
        const QStringList listed = app.listed();
        QVERIFY(QDir(things).removeRecursively());
        app.state.step(1);
        app.settle();
        VERIFY_CONTAINS(app.state.inspector.problem(), u"there is no such file");
        QCOMPARE(app.listed(), listed);

        app.state.openSets.resume(app.state.openSets.sets().front().id());
        app.settle();
        VERIFY_CONTAINS(app.text("setDetails"), u"there is no such");
        QCOMPARE(RunFile(cachedRun(app), RunFile::Mode::Read).images().size(), 9U);
    }

    void imagesDeletedDuringScoringAreScoredOnceTheyAreBack()
    {
        WindowFixture app;
        const QString own = writeOwnDataset(app.scratch);
        const OpenSets& openSets = app.state.openSets;
        connect(&openSets, &OpenSets::setOpened, this,
                [&] { QDir(own).rename(u"yellow"_s, u"../yellow"_s); });
        app.openPath(own);
        const auto unreadable = [&] {
            return std::ranges::count_if(RunFile(cachedRun(app), RunFile::Mode::Read).images(),
                                         [](const ScoredImage& image) { return !image.error.empty(); });
        };
        QCOMPARE(unreadable(), 25);
        QVERIFY(QDir(own).rename(u"../yellow"_s, u"yellow"_s));
        app.state.openSets.resume(openSets.sets().front().id());
        app.settle();
        QCOMPARE(unreadable(), 0);
    }

    void updatingARunAfterADeletionKeepsItToItsSplit()
    {
        WindowFixture app;
        const QString run = app.scratch.path(u"test.apnrun"_s);
        runProgram({u"score"_s, writeToyDataset(app.scratch), u"-o"_s, run, u"--model"_s,
                    app.state.runner.modelPath()});
        QVERIFY(QFile::remove(toyImage(app.scratch, u"001.Red/29.png"_s)));
        app.openPath(run);
        app.state.openSets.resume(app.state.openSets.sets().front().id());
        app.settle();
        QCOMPARE(RunFile(run, RunFile::Mode::Read).images().size(), 54U);
    }

    void closingOnePartOfATableStopsTheOthersLoading()
    {
        WindowFixture app;
        app.openPath(app.scratch.write(u"both.csv"_s, "confidence,is_ood\n0.9,0\n0.2,1\n"));
        OpenSets& openSets = app.state.openSets;
        openSets.resume(openSets.sets().front().id());
        openSets.close(openSets.sets().back().id());
        app.openPath(writeThings(app.scratch));
        QCOMPARE(openSets.sets().size(), 1U);
    }

    void aDeletedModelWorksOnAndCanBeSavedAgain()
    {
        WindowFixture app;
        app.settle();
        const QString model = app.state.runner.modelPath();
        QVERIFY(QFile::remove(model));
        app.open(u"red.png"_s, plantedImage(red));
        VERIFY_CONTAINS(app.text("headline"), u"Red thing");
        app.openPath(writeThings(app.scratch));
        QCOMPARE(app.state.browse.analysis()->all.size(), 8U);
        app.state.exports.writeReport(app.scratch.path(u"report"_s));
        app.settle();
        QVERIFY2(QFile::exists(app.scratch.path(u"report/index.html"_s)),
                 qPrintable(app.state.tasks.message()));
        app.state.threshold.setTau(0.75);
        app.state.threshold.saveToModel(model, [](const QString&) {});
        QTRY_VERIFY(QFile::exists(model));
        QCOMPARE(readModel(model).heads, toyModel().heads);
    }

    void aDamagedCacheIsMadeAgainAndAUsersRunIsNot_data()
    {
        QTest::addColumn<int>("from");
        QTest::newRow("its header") << 0;
        QTest::newRow("its rows") << 8192;
    }

    void aDamagedCacheIsMadeAgainAndAUsersRunIsNot()
    {
        QFETCH(const int, from);
        WindowFixture app;
        const QString things = writeThings(app.scratch);
        app.openPath(things);
        const QString run = cachedRun(app);
        app.state.openSets.close(app.state.openSets.sets().front().id());
        QByteArray bytes = bytesOf(run);
        std::ranges::fill(std::span(bytes).subspan(from), 'x');
        writeFile(run, bytes);
        app.openPath(things);
        VERIFY_CONTAINS(app.state.tasks.message(), u"the cached scores were damaged");
        QCOMPARE(app.state.browse.analysis()->all.size(), 8U);

        const QString own = app.scratch.write(u"own.apnrun"_s, bytes);
        app.openPath(own);
        QCOMPARE(app.state.openSets.sets().back().status, OpenSet::Status::Failed);
        QVERIFY(bytesOf(own) == bytes);
    }

    void aSecondWindowOnADatasetSaysToWait()
    {
        WindowFixture app;
        app.openPath(writeThings(app.scratch));
        const std::uint32_t id = app.state.openSets.sets().front().id();
        {
            const RunFile other(cachedRun(app), RunFile::Mode::Write);
            app.state.openSets.resume(id);
            app.settle();
            VERIFY_CONTAINS(app.text("setDetails"), u"another process is scoring into this run");
        }
        app.state.openSets.resume(id);
        app.settle();
        QCOMPARE(app.state.openSets.find(id)->status, OpenSet::Status::Idle);
    }

    void aWorkspaceThatCannotBeSavedHoldsTheWindowOpen()
    {
        WindowFixture app;
        app.scratch.write(u"last.apnspace/in the way"_s, "x");
        app.openPath(writeThings(app.scratch));
        QVERIFY(!app.window.close());
        app.find<QMessageBox>()->button(QMessageBox::Save)->click();
        QCoreApplication::processEvents();
        app.chooseInDialog(app.scratch.path(u"elsewhere.apnspace"_s));
        QVERIFY(app.window.close());
        QCOMPARE(readWorkspace(app.scratch.path(u"elsewhere.apnspace"_s)).sets.size(), 1U);
    }

    void closingDuringScoringKeepsWhatWasScored()
    {
        const Scratch home;
        QString run;
        {
            WindowFixture app(toyModel(), &home);
            const QString dataset = writeToyDataset(home);
            const HeldFile held(toyImage(home, u"002.Green/10.jpg"_s));
            app.state.open({dataset});
            held.awaitReader();
            run = cachedRun(app);
            QVERIFY(app.state.openSets.isBusy() && app.window.close());
        }
        const std::vector<ScoredImage> kept = RunFile(run, RunFile::Mode::Write).images();
        QVERIFY(!kept.empty());
        WindowFixture app(toyModel(), &home);
        app.settle();
        QCOMPARE(app.state.openSets.sets().front().source.set.size(), 180U);
        QCOMPARE(RunFile(run, RunFile::Mode::Read).images().front().id, kept.front().id);
    }

    void closingDuringATrainingLetsItResume()
    {
        const Scratch home;
        writeOwnDataset(home);
        home.write(u"net.safetensors"_s, serializeSafetensors({.tensors = colourBackbone()}));
        previewTraining(
            {.datasets = {home.path(u"own"_s)}}); // or the search for copies would stop at the file
        HeldFile held(home.path(u"own/magenta/10.jpg"_s));
        std::optional<std::stop_callback<std::function<void()>>> onStop;
        {
            WindowFixture app(toyModel(), &home);
            const TrainingSession& session = startTraining(app, home);
            held.awaitReader();
            // The window's end stops the training, and then waits for the images in progress.
            onStop.emplace(session.stopToken(), [&held] { held.release(); });
            QVERIFY(app.window.close());
        }
        QVERIFY(!QFile::exists(home.path(u"own.safetensors"_s)));
        WindowFixture app(toyModel(), &home);
        const TrainingSession& session = startTraining(app, home);
        QCOMPARE(session.preview().saved, SavedTraining::Resumable);
        QTRY_COMPARE(session.status(), TrainingSession::Status::Done);
    }

    void closingDuringAnyOtherJobEndsItAndLeavesWholeFiles_data()
    {
        QTest::addColumn<QString>("job");
        for (const char* job : {"import", "download", "report", "comparison", "export", "new class",
                                "model card", "review", "switch"}) {
            QTest::newRow(job) << job;
        }
    }

    void closingDuringAnyOtherJobEndsItAndLeavesWholeFiles()
    {
        QFETCH(const QString, job);
        const Scratch home;
        const FakeArchiveServer server;
        const QString own = writeOwnDataset(home);
        const QString other = home.path(u"other.safetensors"_s);
        const QString imported = home.path(u"imported.safetensors"_s);
        writeModel(other, toyModel());
        home.write(u"theirs.safetensors"_s, serializeSafetensors({.tensors = toyCheckpoint()}));
        {
            Model model = recalibratedToyModel();
            model.classes.gamma = 0.3;
            WindowFixture app(model, &home);
            app.openPath(writeThings(home));
            AppState& state = app.state;
            const std::map<QString, std::function<void()>> jobs{
                {u"import"_s,
                 [&] {
                     state.models.import({.checkpoint = home.path(u"theirs.safetensors"_s),
                                          .dataset = own,
                                          .pooling = Pooling::Maximum,
                                          .gamma = 0},
                                         imported);
                 }},
                {u"download"_s, [&] { state.download(server.archive, home.path()); }},
                {u"report"_s, [&] { state.exports.writeReport(home.path(u"report"_s)); }},
                {u"comparison"_s, [&] { app.compareWith(other); }},
                {u"export"_s, [&] { app.action(u"Gallery…"_s)->trigger(); }},
                {u"new class"_s, [&] { app.action(u"Describe a New Class…"_s)->trigger(); }},
                {u"model card"_s, [&] { app.action(u"Model Cards…"_s)->trigger(); }},
                {u"review"_s,
                 [&] {
                     app.action(u"Prototypes"_s)->trigger();
                     app.action(u"Prototypes"_s)->trigger();
                 }},
                {u"switch"_s, [&] { state.models.open(other); }}};
            jobs.at(job)();
            QCoreApplication::processEvents();
            QVERIFY(app.window.close());
        }
        QVERIFY(!QFile::exists(imported) || readModel(imported).classes.names.size() == 6);
        WindowFixture app(toyModel(), &home);
        app.settle();
        QCOMPARE(app.state.tasks.message(), QString());
        QCOMPARE(app.state.browse.analysis()->all.size(), 8U);
    }
};

APN_TEST(TestMishaps, QApplication)
#include "test_mishaps.moc"

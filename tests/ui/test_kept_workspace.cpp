// The window starts whatever was saved, and writes over nothing that changed behind it.

#include "core/model_files/model_file.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"

#include <QApplication>
#include <QDockWidget>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// A named workspace with the things open. Returns its path.
QString writeStudy(const Scratch& home)
{
    WindowFixture app(toyModel(), &home);
    app.openPath(writeThings(home));
    app.find<QDockWidget>("curves")->close();
    app.state.keeper.saveAs(home.path(u"study.apnspace"_s));
    app.window.close();
    return app.state.keeper.path();
}

QString saveTau(WindowFixture& app, double tau)
{
    app.state.threshold.setTau(tau);
    std::optional<QString> problem;
    app.state.threshold.saveToModel(app.state.runner.modelPath(),
                                    [&](const QString& text) { problem = text; });
    return QTest::qWaitFor([&] { return problem.has_value(); }) ? problem.value_or(QString())
                                                                : u"no answer"_s;
}

} // namespace

class TestKeptWorkspace : public QObject
{
    Q_OBJECT

private slots:
    void aLayoutOfALargerMaximisedWindowOpens()
    {
        const Scratch home;
        {
            WindowFixture app(toyModel(), &home);
            app.window.resize(3000, 2000);
            app.action(u"Reset Layout"_s)->trigger();
            app.find<QDockWidget>("why")->close();
            app.settle();
            app.window.close();
            app.window.setWindowState(Qt::WindowMaximized);
            app.settings.setValue("window/geometry", app.window.saveGeometry());
        }
        const QString things = writeThings(home);
        WindowFixture app(toyModel(), &home, {things}, WindowFixture::Start::AsTheProgram);
        app.settle();
        QCOMPARE(app.listed().size(), 9);
        QVERIFY(app.window.isMaximized());
        app.state.openSets.close(app.state.openSets.sets().front().id());
        QVERIFY(app.find<QDockWidget>("why")->isHidden());
    }

    void aDamagedOrFatalLayoutIsPassedOver()
    {
        const Scratch home;
        const QString study = writeStudy(home);
        const auto hidesCurves = [&] {
            WindowFixture app(toyModel(), &home, {study});
            app.settle();
            return app.find<QDockWidget>("curves")->isHidden();
        };
        QVERIFY(hidesCurves());
        QSettings(home.path(u"settings.ini"_s), QSettings::IniFormat)
            .setValue("window/restoringLayout", true);
        QVERIFY(!hidesCurves());
        QVERIFY(hidesCurves());

        SavedWorkspace saved = readWorkspace(study);
        saved.layout[35] = '\x7F';
        writeWorkspace(study, saved);
        QVERIFY(!hidesCurves());
    }

    void bothCardsOfATableCanLookForChanges()
    {
        WindowFixture app;
        app.openPath(app.scratch.write(u"both.csv"_s, "confidence,is_ood\n0.9,0\n0.4,1\n"));
        OpenSets& openSets = app.state.openSets;
        const std::array ids{openSets.sets().at(0).id(), openSets.sets().at(1).id()};
        app.scratch.write(u"both.csv"_s, "confidence,is_ood\n0.9,0\n0.4,1\n0.3,1\n");
        for (const std::uint32_t id : {ids[0], ids[1], ids[0]}) {
            openSets.resume(id);
        }
        app.settle();
        QCOMPARE((std::array{openSets.sets().at(0).id(), openSets.sets().at(1).id()}), ids);
        QCOMPARE(app.state.browse.analysis()->pooledOod.size(), 2U);

        // The second card goes, perhaps while its menu or dialog is open.
        app.scratch.write(u"both.csv"_s, "confidence,is_ood\n0.9,0\n");
        openSets.resume(ids[1]);
        app.settle();
        openSets.locate(ids[1], app.scratch.path());
        openSets.close(ids[1]);
        QCOMPARE(openSets.sets().size(), 1U);
    }

    void aTrainedModelOpensInANewWorkspace()
    {
        const Scratch home;
        const QString study = writeStudy(home);
        Model trained = toyModel();
        trained.classes.gamma = 0.5;
        writeModel(home.path(u"new.safetensors"_s), trained);
        WindowFixture app(toyModel(), &home, {study});
        app.settle();
        app.state.threshold.setTau(0.65);
        app.state.models.openWithImages(home.path(u"new.safetensors"_s),
                                        home.write(u"held.csv"_s, "path\nthings/red_thing/red40.png\n"));
        QTRY_COMPARE(app.listed().size(), 1);
        app.window.close();

        const SavedWorkspace saved = readWorkspace(study);
        QCOMPARE(saved.sets.at(0).path, home.path(u"things"_s));
        QCOMPARE(saved.model, home.path(u"model.safetensors"_s));
        QCOMPARE(saved.threshold.tau, 0.65);
        QCOMPARE(readWorkspace(home.path(u"last.apnspace"_s)).model, home.path(u"new.safetensors"_s));
    }

    void savingTauKeepsAModelThatChangedMeanwhile()
    {
        WindowFixture app;
        app.settle();
        QCOMPARE(saveTau(app, 0.6), QString());
        QCOMPARE(saveTau(app, 0.65), QString());
        const QString path = app.state.runner.modelPath();
        writeModel(path, recalibratedToyModel());
        VERIFY_CONTAINS(saveTau(app, 0.8), u"has changed since it was opened");
        QVERIFY(readModel(path).recalibration);
    }

    void twoWindowsKeepEachOthersTau()
    {
        const Scratch home;
        const QString study = writeStudy(home);
        WindowFixture first(toyModel(), &home, {study});
        WindowFixture second(toyModel(), &home, {study});
        first.settle();
        second.settle();
        first.state.threshold.setTau(0.6);
        QCOMPARE(first.state.keeper.flush(), QString());
        second.state.browse.setBinning({.count = 7});
        QCOMPARE(second.state.keeper.flush(), QString());
        QCOMPARE(readWorkspace(study).threshold.tau, 0.6);
        QCOMPARE(readWorkspace(study).binning.count, 7U);

        second.state.threshold.setTau(0.8);
        VERIFY_CONTAINS(second.state.keeper.flush(), u"another window has saved its own τ");
        QCOMPARE(readWorkspace(study).threshold.tau, 0.6);
        first.state.threshold.resetTau();
        QCOMPARE(first.state.keeper.flush(), QString());
        QCOMPARE(readWorkspace(study).threshold.tau, std::nullopt);
    }

    void aWorkspaceThatANewerProgramSavedMeanwhileStays()
    {
        const Scratch home;
        const QString study = writeStudy(home);
        WindowFixture app(toyModel(), &home, {study});
        app.settle();
        QCOMPARE(app.state.keeper.flush(), QString());
        home.write(u"study.apnspace"_s, R"({"format_version": 99})");
        app.state.threshold.setTau(0.6);
        VERIFY_CONTAINS(app.state.keeper.flush(), u"newer than this program");
        QCOMPARE(bytesOf(study), R"({"format_version": 99})");
    }
};

APN_TEST(TestKeptWorkspace, QApplication)
#include "test_kept_workspace.moc"

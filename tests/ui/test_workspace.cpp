#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"

#include <QApplication>
#include <QDir>
#include <QDockWidget>
#include <QSignalSpy>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

Filter taggedFilter()
{
    return {.outcome = OutcomeChoice::Right, .tag = "keep"};
}

/// Opens two sets under `folder`, and changes all that a workspace keeps.
void work(WindowFixture& app, const Scratch& folder)
{
    app.openPath(writeThings(folder, u"project/things"_s));
    app.openPath(writeWalls(folder));
    app.state.selection.pick(0);
    app.state.selection.pick(2, Selection::Mode::Extend);
    app.toggleTag(u"keep"_s);
    QCOMPARE(app.state.threshold.fitBalancedAccuracy(), QString());
    app.state.browse.setFilter(taggedFilter());
    app.state.browse.setSorting({.key = SortKey::Name, .descending = false});
    app.state.browse.setBinning({.count = 7, .equalCount = true});
    app.state.keeper.setTableView(true);
    app.find<QDockWidget>("curves")->close();
    app.settle();
}

void verifyRestored(WindowFixture& app)
{
    app.settle();
    QCOMPARE(app.listed(), (QStringList{u"Green Thing/green36.png"_s, u"red_thing/red40.png"_s}));
    QCOMPARE(app.state.browse.filter(), taggedFilter());
    QCOMPARE(app.state.browse.binning(), (Binning{.count = 7, .equalCount = true}));
    QVERIFY(app.state.openSets.sets().at(1).source.set.ood && app.state.keeper.isTableView());
    VERIFY_CLOSE(app.state.threshold.tau().value_or(0), 0.628, 1e-3);
    VERIFY_CONTAINS(app.text("tauOrigin"), u"fitted on all of the images shown");
    QVERIFY(app.find<QDockWidget>("curves")->isHidden());
}

} // namespace

class TestWorkspace : public QObject
{
    Q_OBJECT

private slots:
    void comesBackOnRestartWithoutRescoring()
    {
        const Scratch home;
        {
            WindowFixture app(toyModel(), &home);
            work(app, home);
            app.window.close();
        }
        {
            // A look at one photograph does not replace it.
            const QString photo = home.write(u"photo.png"_s, plantedImage(red));
            WindowFixture app(toyModel(), &home, {photo});
            app.openPath(photo);
            QVERIFY(app.state.openSets.sets().empty());
            app.state.threshold.setTau(0.9);
            app.window.close();
        }
        WindowFixture app(toyModel(), &home);
        const QSignalSpy changes(&app.state.openSets, &OpenSets::scoresChanged);
        verifyRestored(app);
        QCOMPARE(changes.size(), 3); // each set read, and the broken file tried again
    }

    void aNamedWorkspaceMovesWithItsData()
    {
        const Scratch home;
        const Scratch data;
        {
            WindowFixture app(toyModel(), &home);
            work(app, data);
            app.press(Qt::Key_S, Qt::ControlModifier);
            app.chooseInDialog(data.path(u"project/study"_s));
        }
        QVERIFY(QDir().rename(data.path(u"project"_s), data.path(u"renamed"_s)));
        const Scratch elsewhere;
        WindowFixture app(toyModel(), &elsewhere, {data.path(u"renamed/study.apnspace"_s)});
        verifyRestored(app);
        QCOMPARE(app.state.runner.modelPath(), home.path(u"model.safetensors"_s));
    }

    void aMovedDatasetCanBeLocatedAndKeepsItsTags()
    {
        const Scratch home;
        {
            WindowFixture app(toyModel(), &home);
            work(app, home);
            app.window.close();
        }
        QVERIFY(QDir().rename(home.path(u"project"_s), home.path(u"moved"_s)));
        WindowFixture app(toyModel(), &home);
        app.settle();
        VERIFY_CONTAINS(app.text("setDetails"), u"project/things: there is no such");
        app.state.openSets.locate(app.state.openSets.sets().at(0).id(), home.path(u"moved/things"_s));
        verifyRestored(app);
    }

    void tagsOutlastANewWorkspace()
    {
        const Scratch home;
        {
            WindowFixture app(toyModel(), &home);
            work(app, home);
        }
        {
            WindowFixture app(toyModel(), &home, {home.path(u"walls"_s)});
            app.openPath(home.path(u"walls"_s));
        }
        const SavedWorkspace saved = readWorkspace(home.path(u"last.apnspace"_s));
        QCOMPARE(saved.sets.size(), 1U);
        QCOMPARE(saved.tags.at(home.path(u"project/things"_s)).size(), 3U);
    }

    void twoWindowsKeepEachOthersTags()
    {
        const Scratch home;
        const QString things = writeThings(home);
        const auto tagTheFirst = [&](WindowFixture& app, const QString& tag) {
            app.openPath(things);
            app.state.selection.pick(0);
            app.toggleTag(tag);
        };
        {
            WindowFixture first(toyModel(), &home);
            WindowFixture second(toyModel(), &home);
            tagTheFirst(first, u"one"_s);
            tagTheFirst(second, u"two"_s);
        }
        QCOMPARE(readWorkspace(home.path(u"last.apnspace"_s)).tags.at(things).at("red_thing/red40.png"),
                 (std::set<std::string>{"one", "two"}));
    }

    void anUnreadableWorkspaceIsNeverWrittenOver()
    {
        const Scratch home;
        home.write(u"last.apnspace"_s, R"({"format_version": 99})");
        WindowFixture app(toyModel(), &home);
        VERIFY_CONTAINS(app.state.tasks.message(), u"format version 99, which is newer than this program");
        QCOMPARE(QDir(home.path()).entryList({u"last.apnspace.*"_s}).size(), 1);

        const QSignalSpy requested(&app.state.keeper, &WorkspaceKeeper::openRequested);
        app.openPath(home.write(u"cut.apnspace"_s, "{"));
        VERIFY_CONTAINS(app.state.tasks.message(),
                        u"cut.apnspace: this is not a workspace, or it is damaged");
        QVERIFY(requested.isEmpty());
    }
};

APN_TEST(TestWorkspace, QApplication)
#include "test_workspace.moc"

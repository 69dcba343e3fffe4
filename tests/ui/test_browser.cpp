#include "core/files/file_io.h"
#include "tests/support/fake_archive_server.h"
#include "tests/support/held_file.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/state/browse/browser_model.h"
#include "ui/widgets/browse/browser_view.h"
#include "ui/widgets/common/filter_label.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QComboBox>
#include <QDir>
#include <QHeaderView>
#include <QInputDialog>
#include <QProgressBar>
#include <QToolButton>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// The listed files without their folders and endings.
QString stems(WindowFixture& app)
{
    app.settle();
    QStringList names;
    for (const QString& name : app.listed()) {
        names.append(QFileInfo(name).baseName());
    }
    return names.join(u' ');
}

void clickImage(WindowFixture& app, std::size_t position, Qt::KeyboardModifiers modifiers = {})
{
    auto* view = app.find<BrowserView>();
    view->setFocus();
    QTest::mouseClick(view->viewport(), Qt::LeftButton, modifiers,
                      view->visualRect(app.find<BrowserModel>()->indexAt(position)).center());
    app.settle();
}

void clickButtonOf(const WindowFixture& app, const QString& text)
{
    const QList<QToolButton*> buttons = app.window.findChildren<QToolButton*>();
    QTest::mouseClick(*std::ranges::find(buttons, app.action(text), &QToolButton::defaultAction),
                      Qt::LeftButton);
}

/// Clicks a button of the set's card while its scoring waits for `held`, and lets it go on.
void clickOnCard(WindowFixture& app, const char* button, HeldFile& held)
{
    QTest::mouseClick(app.find<QToolButton>(button), Qt::LeftButton);
    held.release();
    app.settle();
}

} // namespace

class TestBrowser : public QObject
{
    Q_OBJECT

private slots:
    void aDatasetOpensByConfidenceWithWhatWasFound()
    {
        WindowFixture app;
        const QAbstractItemModelTester tester(app.find<BrowserModel>());
        QVERIFY(!app.find<BrowserView>()->isVisible());
        app.openPath(writeThings(app.scratch));
        QVERIFY(app.find<BrowserView>()->isVisible());
        QCOMPARE(stems(app), u"red40 green36 green34 blue32 red28 red24 red20 grey broken");
        VERIFY_CONTAINS(app.text("setDetails"),
                        u"Class folders: 9 images. 3 classes: 2 seen by the model, 1 unseen.");

        clickImage(app, 2);
        QCOMPARE(app.text("imageTitle"), u"green34.png");
        VERIFY_CONTAINS(app.text("classes"), u"✕ Wrong: it is Red thing.");
        const auto* model = app.find<BrowserModel>();
        VERIFY_CONTAINS(model->indexAt(7).data().toString(), u"Confidence: 0.500 OOD\nOutcome: ✕ wrong");
        VERIFY_CONTAINS(model->indexAt(8).data().toString(), u"this is not an image");
    }

    void unknownClassesMakeAnOodSetAndThePresetsFindTheTrouble()
    {
        WindowFixture app;
        app.openPath(writeThings(app.scratch));
        app.openPath(writeWalls(app.scratch));
        VERIFY_CONTAINS(app.state.tasks.message(),
                        u"knows none of the classes of walls, so it is used as an OOD set");

        clickButtonOf(app, u"Confident and wrong"_s);
        QCOMPARE(stems(app), u"green34 red24");
        QCOMPARE(app.text("imageTitle"), u"green34.png");
        VERIFY_CONTAINS(app.find<QWidget>("browser")->findChild<FilterLabel*>()->text(),
                        u"Filter: wrong, accepted at τ");
        clickButtonOf(app, u"OOD that got through"_s);
        QCOMPARE(stems(app), u"green30");
        app.press(Qt::Key_3, Qt::AltModifier);
        QCOMPARE(stems(app), u"grey grey1 grey2");
        app.state.threshold.setTau(0.79);
        QCOMPARE(stems(app), u"grey grey1 grey2 red20 red24");
        app.press(Qt::Key_2, Qt::AltModifier);
        QCOMPARE(stems(app), u"red24");
        app.press(Qt::Key_L, Qt::ControlModifier);
        QCOMPARE(stems(app).count(u' '), 11);
    }

    void filtersAndSortsByItsControls()
    {
        WindowFixture app;
        app.openPath(writeThings(app.scratch));
        app.press(Qt::Key_L, Qt::ControlModifier | Qt::ShiftModifier);
        QTest::keyClicks(app.find<QComboBox>("filterTrueClass"), u"Red"_s);
        QCOMPARE(stems(app), u"red40 green34 red28 red20 grey");
        QTest::keyClick(app.find<QComboBox>("filterOutcome"), Qt::Key_Down);
        QCOMPARE(stems(app), u"red40 red28 red20");
        app.press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        QTest::keyClicks(QApplication::focusWidget(), u"RED2"_s);
        QCOMPARE(stems(app), u"red28 red20");

        clickButtonOf(app, u"Table"_s);
        const QHeaderView* header = app.find<BrowserView>()->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {20, 5});
        QCOMPARE(stems(app), u"red20 red28");
    }

    void worksByKeyboard()
    {
        WindowFixture app;
        app.openPath(writeThings(app.scratch));
        const auto after = [&](Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
            app.press(key, modifiers);
            app.settle();
            return app.state.selection.currentPosition().value_or(99);
        };
        after(Qt::Key_B, Qt::ControlModifier);
        QCOMPARE(after(Qt::Key_Home), 0U);
        QCOMPARE(after(Qt::Key_Down), static_cast<std::size_t>(app.find<BrowserModel>()->tilesPerRow()));
        QCOMPARE(after(Qt::Key_G, Qt::ControlModifier), 7U);
        QCOMPARE(after(Qt::Key_Left, Qt::ShiftModifier), 6U);
        QCOMPARE(app.text("listedCount"), u"9 listed, 2 selected");
        QCOMPARE(app.text("imageTitle"), u"red20.png");
        after(Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(app.state.selection.count(), 9U);
        app.window.focusWidget()->clearFocus();
        QCOMPARE(after(Qt::Key_Right), 7U);
    }

    void tagsAndExportsTheSelection()
    {
        WindowFixture app;
        app.openPath(writeThings(app.scratch));
        clickImage(app, 2);
        clickImage(app, 0, Qt::ControlModifier);
        app.press(Qt::Key_T, Qt::ControlModifier);
        auto* dialog = app.find<QInputDialog>();
        dialog->setTextValue(u" look again "_s);
        dialog->accept();
        app.window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&app.window));
        app.state.browse.narrow(&Filter::tag, std::string("look again"));
        QCOMPARE(stems(app), u"red40 green34");

        app.press(Qt::Key_E, Qt::ControlModifier);
        app.chooseInDialog(app.scratch.path(u"out"_s));
        app.settle();
        const QStringList lines = QString::fromUtf8(readFile(app.scratch.path(u"out.csv"_s), 1 << 20))
                                      .split(u'\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 3);
        QVERIFY(lines[2].startsWith(u"red_thing/green34.png,,001.Red_thing,002.Green_thing,0.86") &&
                lines[2].contains(u",look again,"));

        app.press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(QDir(app.scratch.path()).mkdir(u"copies"_s));
        app.chooseInDialog(app.scratch.path(u"copies"_s));
        app.settle();
        QCOMPARE(QDir(app.scratch.path(u"copies/things/red_thing"_s)).entryList(QDir::Files),
                 u"green34.png red40.png"_s.split(u' '));

        clickImage(app, 0);
        app.press(Qt::Key_T, Qt::ControlModifier);
        QCOMPARE(stems(app), u"green34");
    }

    void scoringFillsLiveAndPausesCancelsAndResumes()
    {
        WindowFixture app;
        app.settle();
        const auto scored = [&] { return app.state.openSets.sets().at(0).source.set.size(); };
        app.action(u"Include Training Images"_s)->trigger();
        const QString dataset = writeToyDataset(app.scratch);
        HeldFile first(toyImage(app.scratch, u"002.Green/10.jpg"_s));
        HeldFile second(toyImage(app.scratch, u"004.Yellow/10.jpg"_s));
        app.state.open({dataset});
        first.awaitReader();
        QTRY_COMPARE_GT(app.state.browse.listing().size(), 0U);
        clickOnCard(app, "setPause", first);
        VERIFY_CONTAINS(app.window.findChild<QWidget*>("browser")->findChild<QProgressBar*>()->format(),
                        u"of 180 · paused");
        QVERIFY(scored() > 0 && scored() < 180);
        QCOMPARE(app.state.browse.listing().size(), scored());
        QVERIFY(app.state.inspector.current().path.contains(u"CUB_200_2011") &&
                app.state.inspector.current().explanation);

        QTest::mouseClick(app.find<QToolButton>("setPause"), Qt::LeftButton);
        second.awaitReader();
        clickOnCard(app, "setCancel", second);
        QCOMPARE_LT(scored(), 180U);
        QTest::mouseClick(app.find<QToolButton>("setPause"), Qt::LeftButton);
        app.settle();
        QStringList names = app.listed();
        QCOMPARE(names.removeDuplicates(), 0);
        QCOMPARE(names.size(), 180);
    }

    void aPauseInTheLastBatchLeavesNothingToResume()
    {
        WindowFixture app;
        const QString walls = writeWalls(app.scratch);
        HeldFile last(walls + u"/plain/grey2.jpg");
        app.state.open({walls});
        last.awaitReader();
        // The window hears of nothing until the last batch is on disk.
        const OpenSet& set = app.state.openSets.sets().front();
        last.release();
        const QDeadlineTimer deadline(QTest::defaultTryTimeout.load());
        while (RunFile(set.source.runPath, RunFile::Mode::Read).images().size() < 3) {
            QVERIFY(!deadline.hasExpired());
        }
        app.find<QToolButton>("setPause")->click();
        QCOMPARE(set.status, OpenSet::Status::Paused);
        app.settle();
        QCOMPARE(set.status, OpenSet::Status::Idle);
        QCOMPARE(set.source.set.size(), 3);
    }

    void aDownloadedDatasetOpensOnItsTestSplit()
    {
        const FakeArchiveServer makers;
        WindowFixture app;
        app.state.download(makers.archive, app.scratch.path());
        app.settle();
        VERIFY_CONTAINS(app.text("setDetails"), u"180 images (150 training, 30 test)");
        // The toy model lacks these classes. With one that knows them, only the test images are shown at
        // first.
        Model model = toyModel();
        model.classes.names = {"Red", "Green", "Blue"};
        WindowFixture knowing(model);
        knowing.openPath(app.scratch.path(u"CUB"_s));
        QCOMPARE(knowing.listed().size(), 30);
        VERIFY_CONTAINS(knowing.find<FilterLabel>()->text(), u"150 training or calibration images left out");
    }
};

APN_TEST(TestBrowser, QApplication)
#include "test_browser.moc"

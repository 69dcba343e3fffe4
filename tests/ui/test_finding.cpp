#include "core/datasets/edit_table.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/exporting/export_file.h"
#include "ui/widgets/browse/browser_view.h"
#include "ui/widgets/finding/confusion_view.h"
#include "ui/widgets/finding/map_view.h"
#include "ui/widgets/inspect/photo_view.h"

#include <QApplication>
#include <QLineEdit>
#include <QListWidget>
#include <QToolButton>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

Model colourModel()
{
    Model model = toyModel();
    model.classes.names = {"red", "green", "blue"};
    return model;
}

/// Three classes of 20, and `strays` green images among the red ones.
QString writeWithStrays(const Scratch& scratch, int strays = 1)
{
    QString folder = writeColourFolders(scratch, u"colours"_s, {20, 20 + strays, 20});
    for (int number = 20; number < 20 + strays; ++number) {
        QFile::rename(folder + u"/green/%1.png"_s.arg(number), folder + u"/red/stray%1.png"_s.arg(number));
    }
    return folder;
}

void askFor(WindowFixture& app, const QString& question)
{
    app.action(question)->trigger();
    app.settle();
    app.settle(); // the panel starts its search once it has been painted
}

void pressInBrowser(WindowFixture& app, Qt::Key key, Qt::KeyboardModifiers modifiers = {})
{
    app.find<BrowserView>()->setFocus();
    app.press(key, modifiers);
    app.settle();
}

std::size_t errorsIn(const WindowFixture& app)
{
    return std::ranges::count(app.state.browse.analysis()->labelled, Correctness::Wrong,
                              &RankedRow::correctness);
}

bool allStartWith(const QStringList& names, const QString& start)
{
    return !names.isEmpty() &&
           std::ranges::all_of(names, [&](const QString& name) { return name.startsWith(start); });
}

} // namespace

class TestFinding : public QObject
{
    Q_OBJECT

private slots:
    void nothingIsSearchedUntilItIsAskedFor()
    {
        WindowFixture app(colourModel());
        app.openPath(writeWithStrays(app.scratch));
        QVERIFY(!app.find<QWidget>("findSummary")->isVisible());
        QVERIFY(!app.state.browse.shortlist());
    }

    void lookAlikesFollowTheFilterAndTheRegion()
    {
        WindowFixture app(colourModel());
        app.openPath(writeWithStrays(app.scratch));
        app.open(u"mine.png"_s, plantedImage(blue));
        askFor(app, u"Images Like This One"_s);
        QCOMPARE(app.text("shortlistTitle"), u"Like mine.png");
        QVERIFY(allStartWith(app.listed().first(10), u"blue/"_s));
        VERIFY_CONTAINS(app.state.find.evidence().exhibits.at(0).caption, u"blue");
        app.state.browse.narrow(&Filter::trueClass, std::string("red"));
        app.settle();
        QVERIFY(allStartWith(app.listed(), u"red/"_s));
        app.state.browse.setFilter({});
        app.settle();

        app.open(u"green.png"_s, plantedImage(green));
        auto* photo = app.find<PhotoView>();
        const QTransform toView = photo->photoToView();
        QTest::mousePress(photo, Qt::LeftButton, Qt::ShiftModifier, toView.map(QPoint(300, 76)));
        QTest::mouseMove(photo, toView.map(QPoint(340, 116)));
        QTest::mouseRelease(photo, Qt::LeftButton, Qt::ShiftModifier, toView.map(QPoint(340, 116)));
        app.settle();
        QCOMPARE(app.text("shortlistTitle"), u"Like a part of green.png");
        QCOMPARE(app.state.browse.listing().ranking->classes[app.state.browse.listing().at(0).predictedClass],
                 "green");
        app.find<QToolButton>("listAll")->click();
        app.settle();
        QCOMPARE(app.listed().size(), 61);
    }

    void aRelabelReachesPlotsAndExportsAndIsUndone()
    {
        WindowFixture app(colourModel());
        const QString folder = writeWithStrays(app.scratch);
        app.openPath(folder);
        askFor(app, u"Wrong Labels"_s);
        const QStringList order = app.listed();
        QCOMPARE(order.front(), u"red/stray20.png");
        VERIFY_CONTAINS(app.state.find.evidence().heading, u"It is labelled Red, and looks more like Green");
        QVERIFY(!app.state.find.evidence().exhibits.at(0).picture.isNull());
        QCOMPARE(errorsIn(app), 1U);

        pressInBrowser(app, Qt::Key_R);
        QCOMPARE(errorsIn(app), 0U);
        QCOMPARE(app.listed(), order);
        QCOMPARE(app.state.selection.currentPosition(), 1U);
        pressInBrowser(app, Qt::Key_X);
        QCOMPARE(app.state.browse.analysis()->labelled.size(), 60U);
        const auto footnote = [&] {
            const ExportSpec spec = app.state.exports.specFor(ExportKind::Reliability);
            return footnoteOf(spec, gatherContent(spec, *app.state.exports.sources(), {}));
        };
        VERIFY_CONTAINS(footnote(), u"edited labels: 1 relabelled and 1 excluded");
        app.action(u"Export the Edits…"_s)->trigger();
        app.chooseInDialog(app.scratch.path(u"edits.csv"_s));
        app.settle();
        QCOMPARE(readEditTable(app.scratch.path(u"edits.csv"_s)).sets, app.state.edits.all()->sets);
        QVERIFY(QFile::exists(folder + u"/red/stray20.png"));

        app.window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&app.window));
        app.toggleTag(u"odd"_s);
        pressInBrowser(app, Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(app.state.tags.names(), QStringList());
        pressInBrowser(app, Qt::Key_Z, Qt::ControlModifier);
        pressInBrowser(app, Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(errorsIn(app), 1U);
        QVERIFY(!footnote().contains(u"edited"));
        pressInBrowser(app, Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(errorsIn(app), 0U);
    }

    void aChosenLabelGoesToTheSelectionAndOutlastsARestart()
    {
        const Scratch home;
        {
            WindowFixture app(colourModel(), &home);
            app.openPath(writeWithStrays(home, 3));
            app.state.browse.narrow(&Filter::name, std::string("stray"));
            app.settle();
            app.state.selection.selectAll();
            pressInBrowser(app, Qt::Key_L);
            auto* search = app.find<QLineEdit>("labelSearch");
            QTest::keyClicks(search, u"gre"_s);
            QTest::keyClick(search, Qt::Key_Return);
            app.state.browse.setFilter({});
            app.settle();
            QCOMPARE(app.state.edits.all()->count(), 3U);
            QCOMPARE(app.state.inspector.current().trueClass, "green");
        }
        WindowFixture app(colourModel(), &home);
        app.settle();
        QCOMPARE(app.state.browse.analysis()->labelled.size(), 63U);
        QCOMPARE(errorsIn(app), 0U);
    }

    void aCellListsItsImagesAndWhatTellsItsClassesApart()
    {
        WindowFixture app(colourModel());
        app.openPath(writeWithStrays(app.scratch, 2));
        askFor(app, u"Confusion"_s);
        auto* matrix = app.find<ConfusionView>();
        const ConfusionCell worst = app.state.find.finding().confusion->cells.front();
        QTest::mouseClick(matrix, Qt::LeftButton, {}, matrix->grid().rectOf(worst).center().toPoint());
        app.settle();
        QCOMPARE(app.text("shortlistTitle"), u"Red taken for Green: 2 of 22");
        QCOMPARE(app.listed().size(), 2);
        QVERIFY(allStartWith(app.listed(), u"red/stray"_s));
        VERIFY_CONTAINS(app.state.find.evidence().exhibits.at(0).caption, u"red");
    }

    void aWeakSpotListsItsImagesWithTheWrongOnesFirst()
    {
        WindowFixture app(colourModel());
        app.openPath(writeWithStrays(app.scratch, 20));
        askFor(app, u"Weak Spots"_s);
        auto* rows = app.find<QListWidget>("findRows");
        QVERIFY2(rows->count() > 0, qPrintable(app.text("findSummary")));
        VERIFY_CONTAINS(rows->item(0)->text(), u"100% otherwise");
        rows->setCurrentRow(0);
        app.settle();
        QVERIFY(allStartWith(app.listed().first(20), u"red/stray"_s));
        QVERIFY(app.state.heatmaps.selectedAttribute());
        app.find<QToolButton>("listAll")->click();
        app.settle();
        QCOMPARE(app.state.heatmaps.selectedAttribute(), std::nullopt);
    }

    void aLassoSelectsWhatItIsDrawnAround()
    {
        WindowFixture app(colourModel());
        app.openPath(writeWithStrays(app.scratch, 0));
        askFor(app, u"Map"_s);
        auto* map = app.find<MapView>();
        const std::shared_ptr<const MapScene> scene = app.state.find.finding().map;
        QPolygonF blues;
        for (const MapDot& dot : scene->dots) {
            if (dot.entry->image->name.starts_with("blue")) {
                blues.append(map->mapToView().map(QPointF(dot.x, dot.y)));
            }
        }
        const QRect box = blues.boundingRect().toAlignedRect().adjusted(-3, -3, 3, 3);
        QTest::mousePress(map, Qt::LeftButton, {}, box.topLeft());
        for (const QPoint& corner : {box.topRight(), box.bottomRight(), box.bottomLeft()}) {
            QTest::mouseMove(map, corner);
        }
        QTest::mouseRelease(map, Qt::LeftButton, {}, box.bottomLeft());
        app.settle();
        QVERIFY(allStartWith(app.listed(), u"blue/"_s));
        QCOMPARE(app.state.selection.count(), 20U);
        app.state.browse.narrow(&Filter::trueClass, std::string("red"));
        app.settle();
        QCOMPARE(app.state.find.finding().map->faded, 40U);
    }

    void theLabelsOfClassesThatTheModelLacksAreJudgedToo()
    {
        WindowFixture app;
        app.openPath(writeWithStrays(app.scratch));
        QVERIFY(app.state.openSets.sets().front().source.set.ood);
        askFor(app, u"Wrong Labels"_s);
        QCOMPARE(app.state.browse.listing().remarkAt(0).suggested, "green");
        QCOMPARE(app.listed().front(), u"red/stray20.png");
    }

    void closingTheSetEndsTheSearch()
    {
        WindowFixture app(colourModel());
        app.openPath(writeWithStrays(app.scratch));
        askFor(app, u"Wrong Labels"_s);
        app.state.openSets.close(app.state.openSets.sets().front().id());
        app.settle();
        QVERIFY(!app.state.browse.shortlist());
        app.openPath(writeThings(app.scratch));
        QCOMPARE(app.listed().size(), 9);
    }
};

APN_TEST(TestFinding, QApplication)
#include "test_finding.moc"

#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/plots/cdf_plot.h"
#include "ui/plots/curve_plot.h"
#include "ui/plots/reliability_plot.h"
#include "ui/widgets/analysis/scores_panel.h"
#include "ui/widgets/common/filter_label.h"
#include "ui/widgets/inspect/mask_view.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QToolButton>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

void showDock(WindowFixture& app, const char* name)
{
    app.find<QDockWidget>(name)->show();
    app.find<QDockWidget>(name)->raise();
    app.settle();
    app.settle(); // its first paint asks for its content
}

QString cell(const QTableView* table, int row, int column)
{
    return table->model()->index(row, column).data().toString();
}

} // namespace

class TestReviews : public QObject
{
    Q_OBJECT

private slots:
    void theScoresTabListsWhereTwoScoresDisagree()
    {
        WindowFixture app;
        app.scratch.write(u"a.png"_s, plantedImage(red));
        app.openPath(app.scratch.write(
            u"scores.csv"_s, "path,label,prediction,confidence,duq_kernel\n"
                             "a.png,x,x,0.9,0.1\nb.png,x,x,0.8,0.9\nc.png,y,y,0.7,0.8\nd.png,y,x,0.6,0.5\n"));
        auto* table = app.find<QTableWidget>("scoreTable");
        auto* button = app.find<QToolButton>("scoreDisagreements");
        showDock(app, "scores");
        QCOMPARE(table->rowCount(), 2);
        QTRY_COMPARE(cell(table, 1, 1), u"0.100"); // the inspected image's, as the table has it
        table->selectRow(0);
        QVERIFY(!button->isEnabled());
        table->selectRow(1);
        button->click();
        app.settle();
        QCOMPARE(app.listed().size(), 4);
        QCOMPARE(app.listed().front(), u"a.png");
        QCOMPARE(app.state.browse.listing().remarkAt(0).text, "88% → 13%");
        QVERIFY(!app.find<QDockWidget>("browser")->widget()->visibleRegion().isEmpty());
    }

    void theFirstScreenAddsOnlyTheChance()
    {
        WindowFixture app(recalibratedToyModel());
        app.open(u"red.png"_s, plantedImage(red));
        QCOMPARE(app.text("headline"), u"Red thing");
        VERIFY_CONTAINS(app.text("chance"), u"41% chance that this is right");
        QCOMPARE(app.text("classes"), u"Runners-up: Blue thing 30%, Green thing 30%");
        VERIFY_CONTAINS(app.text("reason"), u"Confidence 0.908 reaches τ = 0.700");
        for (const char* dock : {"why", "whatIf", "scores", "prototypes"}) {
            QVERIFY(app.find<QDockWidget>(dock)->widget()->visibleRegion().isEmpty());
        }
        app.find<QAction>("recalibrated")->trigger();
        app.settle();
        // The 20 held-out images and the 4 stand-ins, before and after.
        const auto* plot = app.find<ReliabilityPlot>();
        QCOMPARE(plot->series().size(), 2U);
        QCOMPARE(plot->series()[1].reliability.count, 24U);
        VERIFY_CLOSE(plot->series()[0].reliability.bins[0].meanConfidence -
                         plot->series()[1].reliability.bins[0].meanConfidence,
                     0.5, 1e-6);
        app.find<QAction>("recalibrated")->trigger();
        VERIFY_CONTAINS(plot->summary(), u"n = 20");

        app.open(u"grey.png"_s, plantedImage(0xFF808080));
        QCOMPARE(app.text("chance"), u"");
    }

    void whyNamesTheTrueClassAndItsTerms()
    {
        WindowFixture app(recalibratedToyModel());
        app.openPath(writeThings(app.scratch));
        const auto* table = app.find<QTableView>("contributionTable");
        const QAbstractItemModelTester tester(table->model());
        showDock(app, "why");
        app.state.selection.pick(app.listed().indexOf(u"red_thing/green34.png"));
        app.settle();
        auto* rival = app.find<QComboBox>("rival");
        QCOMPARE(rival->currentText(), u"Red thing (true)");
        QCOMPARE(cell(table, 0, 0), u"Patch color: green");
        QVERIFY(cell(table, 0, 2).startsWith(u'+'));
        VERIFY_CONTAINS(app.text("whySummary"), u"Its logit leads by");
        QCOMPARE(app.text("classSet"), u"Green thing");
        app.find<QSpinBox>("coverage")->setValue(99);
        VERIFY_CONTAINS(app.text("classSet"), u"Blue thing");
        rival->setCurrentIndex(1);
        VERIFY_CONTAINS(app.text("whySummary"), u"<b>Blue thing</b>");
    }

    void whatIfLeavesTheVerdictAlone()
    {
        WindowFixture app(recalibratedToyModel());
        app.open(u"red.png"_s, plantedImage(red));
        showDock(app, "whatIf");
        app.find<QPushButton>("whatIfMute")->click();
        QCOMPARE(app.text("whatIfChanges"), u"Patch color: red muted");
        QCOMPARE(app.text("whatIfConfidence"), u"0.704");
        app.state.heatmaps.selectAttribute(Green);
        app.find<QSlider>("whatIfLevel")->setValue(100);
        QCOMPARE(app.text("whatIfClass"), u"Green thing");
        QCOMPARE(app.text("headline"), u"Red thing");

        app.action(u"Reset"_s)->trigger();
        QCOMPARE(app.text("whatIfClass"), u"");
        auto* view = app.find<MaskView>();
        const QRect picture = view->pictureRect().toRect();
        QTest::mousePress(view, Qt::LeftButton, {}, picture.topRight());
        QTest::mouseRelease(view, Qt::LeftButton, {}, picture.center());
        app.settle();
        QCOMPARE(app.text("whatIfConfidence"), u"0.500, below τ");

        app.action(u"Check Deletion"_s)->trigger();
        app.settle();
        VERIFY_CONTAINS(app.text("deletionGap"), u"Mean gap to random: 0.");
        app.action(u"Check Deletion"_s)->trigger();
        app.open(u"blue.png"_s, plantedImage(blue));
        QVERIFY(!app.state.whatIf.hasChanges() && app.state.whatIf.deletion().steps.empty());
    }

    void anyScoreDrivesTheBrowserAndTheSlider()
    {
        const Scratch home;
        const QString things = writeThings(home);
        {
            WindowFixture app(recalibratedToyModel(), &home);
            app.openPath(things);
            app.state.threshold.setTau(0.75);
            showDock(app, "scores");
            auto* table = app.find<QTableWidget>("scoreTable");
            QCOMPARE(table->rowCount(), 11);
            QCOMPARE(app.find<ScoresPanel>()->findChild<CurvePlot*>()->curveCount(), 11U);
            table->setCurrentCell(static_cast<int>(Score::Chance), 0);
            QTest::keyClick(table, Qt::Key_Return);
            app.settle();
            VERIFY_CLOSE(app.state.threshold.tau().value_or(0), 0.205, 1e-6);
            const RankedRow& first = app.state.browse.listing().at(0);
            VERIFY_CLOSE(first.unitScore, first.image->confidence - 0.5, 1e-6);
            QCOMPARE(app.find<CdfPlot>()->xAxis->label(), u"Chance of being right");
            app.state.selection.pick(0);
            app.settle();
            QCOMPARE(app.find<CdfPlot>()->markedImage(), first.unitScore);

            app.find<QDoubleSpinBox>("tauSpinBox")->setValue(0.45);
            VERIFY_CONTAINS(app.text("verdict"), u"Out of distribution");
            VERIFY_CONTAINS(app.text("reason"), u"Confidence 0.9");
            QVERIFY(!app.state.threshold.canSaveToModel());
            QCOMPARE(app.state.exports.specFor(ExportKind::Cdf).score, Score::Chance);
            QCOMPARE(app.state.exports.specFor(ExportKind::Attributes).tau, 0.75);
        }
        WindowFixture again(recalibratedToyModel(), &home);
        again.settle();
        QCOMPARE(again.state.browse.score(), Score::Chance);
        QCOMPARE(again.state.threshold.tau(), 0.45);
        again.action(u"Confidence p(x)"_s)->trigger();
        again.settle();
        QCOMPARE(again.state.threshold.tau(), 0.75);
    }

    void exportsFollowEachScoresTauAndTheReportEverySet()
    {
        WindowFixture app(recalibratedToyModel());
        app.openPath(writeThings(app.scratch));
        app.openPath(writeThings(app.scratch, u"more"_s));
        AppState& state = app.state;
        state.browse.setScore(Score::Chance);
        app.settle();
        state.threshold.setTau(0.45);
        const ExportSpec explanation = state.exports.specFor(ExportKind::Explanation);
        QVERIFY(explanation.score == Score::Chance && explanation.tau == 0.45);

        state.browse.setScore(Score::Confidence);
        state.browse.narrow(&Filter::set, std::string("more"));
        app.settle();
        QCOMPARE(state.keeper.flush(), QString());
        QCOMPARE(readWorkspace(state.keeper.path()).choiceFor(Score::Chance).tau, 0.45);
        QCOMPARE(state.exports.specFor(ExportKind::Cdf).inputs.size(), 1);
        QCOMPARE(state.exports.unfilteredSpecFor(ExportKind::Cdf).inputs.size(), 2);
    }

    void scoresWithoutTheChosenOneGoBackToTheConfidence()
    {
        WindowFixture app(recalibratedToyModel());
        app.settle();
        app.action(u"Energy"_s)->trigger();
        app.settle();
        QCOMPARE(app.state.browse.score(), Score::Energy);
        app.state.browse.narrow(&Filter::confidence, ValueRange{.low = 0.1, .high = 0.9});
        app.settle();
        VERIFY_CONTAINS(app.find<QWidget>("browser")->findChild<FilterLabel*>()->text(),
                        u"Energy, scaled 0.1");
        app.openPath(app.scratch.write(u"other.csv"_s, "confidence,correct\n0.9,1\n0.6,0"));
        QCOMPARE(app.state.browse.chosenScore(), Score::Confidence);
        QVERIFY(!app.action(u"Energy"_s)->isEnabled());
        QVERIFY(!app.state.threshold.tau());
        QCOMPARE(app.state.threshold.verdictTau(), 0.7);
    }

    void theAuditFollowsTauWithoutReadingTheRun()
    {
        WindowFixture app(recalibratedToyModel());
        app.openPath(writeThings(app.scratch));
        app.state.openSets.setOod(app.state.openSets.sets().front().source.set.id, true);
        showDock(app, "prototypes");
        const auto* table = app.find<QTableView>("prototypeTable");
        const auto letThroughAt = [&](double tau) {
            app.state.threshold.setTau(tau);
            double sum = 0;
            for (int row = 0; row < table->model()->rowCount(); ++row) {
                sum += cell(table, row, table->model()->columnCount() - 1).toDouble();
            }
            return std::lround(sum);
        };
        QCOMPARE(letThroughAt(0.01), 100);
        QCOMPARE(letThroughAt(0.9999), 0);
        QCOMPARE(app.find<QListWidget>("patches")->count(), 8);
    }

    void aPatchOfTheAuditOpensItsImage()
    {
        WindowFixture app(recalibratedToyModel());
        app.openPath(writeThings(app.scratch));
        showDock(app, "prototypes");
        auto* table = app.find<QTableView>("prototypeTable");
        QCOMPARE(cell(table, 1, 0) + cell(table, 1, 1) + cell(table, 1, 2), u"Patch color: green25.0050.00");
        VERIFY_CONTAINS(app.text("auditSummary"), u"of top-3 attributes are true of the class");
        table->selectRow(1);
        app.settle();
        auto* patches = app.find<QListWidget>("patches");
        QCOMPARE(patches->count(), 8);
        QTest::mouseClick(patches->viewport(), Qt::LeftButton, {},
                          patches->visualItemRect(patches->item(1)).center());
        app.settle();
        QCOMPARE(app.state.inspector.current().title, u"green34.png");
        QCOMPARE(app.state.heatmaps.selectedAttribute(), std::size_t{Green});
    }
};

APN_TEST(TestReviews, QApplication)
#include "test_reviews.moc"

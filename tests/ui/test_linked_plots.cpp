#include "core/model_files/model_file.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/plots/cdf_plot.h"
#include "ui/plots/curve_plot.h"
#include "ui/plots/reliability_plot.h"
#include "ui/state/browse/class_table_model.h"
#include "ui/state/browse/metrics_table_model.h"
#include "ui/widgets/analysis/error_rates.h"

#include <QAbstractItemModelTester>
#include <QApplication>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QPoint at(const QCustomPlot* plot, double x, double y)
{
    return QPointF(plot->xAxis->coordToPixel(x), plot->yAxis->coordToPixel(y)).toPoint();
}

void drag(QWidget* widget, const QPoint& from, const QPoint& to)
{
    QTest::mousePress(widget, Qt::LeftButton, {}, from);
    QTest::mouseMove(widget, to);
    QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
}

void raise(WindowFixture& app, const char* dock)
{
    app.find<QDockWidget>(dock)->raise();
    app.settle();
    app.settle();
}

/// Things and walls: see writeThings() for their confidences.
struct Browsing : WindowFixture
{
    Browsing()
    {
        openPath(writeThings(scratch));
        openPath(writeWalls(scratch));
    }
};

} // namespace

class TestLinkedPlots : public QObject
{
    Q_OBJECT

private slots:
    void aBinLeadsToItsImagesAndOnToAnAttribute()
    {
        Browsing app;
        app.state.browse.setBinning({.wholeRange = true});
        auto* plot = app.find<ReliabilityPlot>();
        const ReliabilityBin bin = plot->series().at(0).reliability.bins.at(2);
        QCOMPARE(std::tuple(bin.high, bin.count, bin.accuracy), std::tuple(0.9, 4UL, 0.75));
        QTest::mouseClick(plot, Qt::LeftButton, {}, at(plot, bin.meanConfidence, bin.accuracy));
        app.settle();
        QCOMPARE(app.listed().size(), 4);                     // and not the wall that has such a confidence
        QCOMPARE(plot->series().at(0).reliability.count, 8U); // the diagram stays whole

        app.state.selection.pick(2);
        app.settle();
        QCOMPARE(app.state.runner.attributeName(
                     app.state.heatmaps.scene().value_or(HeatmapScene()).top.at(0).attribute),
                 u"Patch color: blue");
        QCOMPARE(plot->markedImage(), app.state.browse.listing().at(2).unitScore);
        QCOMPARE(app.find<CdfPlot>()->markedImage(), plot->markedImage());
    }

    void theDiagramHasItsOptions()
    {
        const Browsing app;
        auto* plot = app.find<ReliabilityPlot>();
        app.find<QSpinBox>("binCount")->setValue(4);
        QTest::keyClick(app.find<QComboBox>("binSpacing"), Qt::Key_Down);
        QCOMPARE(std::ranges::count(plot->series().at(0).reliability.bins, 2U, &ReliabilityBin::count), 4);
        QVERIFY(plot->summary().startsWith(u"ACE"));
        app.find<QAction>("bySeen")->trigger();
        QCOMPARE(plot->series().at(0).reliability.count, 7U);
        QCOMPARE(plot->series().at(1).reliability.count, 1U);
        QVERIFY(plot->xAxis->range().lower > 0.4 && plot->xAxis->range().upper < 0.95);
    }

    void draggingARangeFiltersAndLeavesTau()
    {
        Browsing app;
        auto* cdf = app.find<CdfPlot>();
        QTest::keyClick(app.find<QComboBox>("distributionForm"), Qt::Key_Down);
        QCOMPARE(cdf->graph(1)->data()->at(1)->value, 2.0 / 3); // the grey walls
        drag(cdf, at(cdf, 0.843, 0.1), at(cdf, 0.775, 0.1));
        app.settle();
        QCOMPARE(app.listed(),
                 (QStringList{u"plain/green30.png"_s, u"red_thing/red28.png"_s, u"Green Thing/red24.png"_s}));
        QCOMPARE(app.state.threshold.tau(), 0.7);
        QCOMPARE(app.find<ErrorRates>()->rows().at(1), (QStringList{u"walls"_s, u"1"_s, u"2"_s, u"33.3%"_s}));
    }

    void theCurvesFollowTheirDefinitions()
    {
        Browsing app;
        raise(app, "curves");
        auto* plot = app.find<QDockWidget>("curves")->findChild<CurvePlot*>();
        auto* kind = app.find<QComboBox>("curveKind");
        QCOMPARE(plot->curveCount(), 1U);
        QCOMPARE(plot->pointAt(0, 0.7), QPointF(1.0 / 3, 7.0 / 8));
        QCOMPARE(plot->graph(0)->data()->at(0)->value, 7.0 / 8); // τ's dot
        QTest::keyClick(kind, Qt::Key_Down);
        QCOMPARE(plot->pointAt(0, 0.8), QPointF(5.0 / 8, 5.0 / 6));
        QTest::keyClick(kind, Qt::Key_Down);
        QCOMPARE(plot->pointAt(0, 0.85), QPointF(0.5, 0.25));
        app.settle();
        drag(plot, at(plot, 0.125, 0.5), at(plot, 0.375, 0.5));
        app.settle();
        QCOMPARE(app.listed().size(), 3);
    }

    void metricsHaveIntervalsAndDefinitions()
    {
        Browsing app;
        auto* model = app.find<MetricsTableModel>();
        const QAbstractItemModelTester tester(model);
        raise(app, "metrics");
        QTRY_VERIFY(app.state.metrics.isComplete());
        const Measurements values = app.state.metrics.measurements();
        for (int metric = 0; metric <= static_cast<int>(Metric::BalancedDetectionAccuracy); ++metric) {
            const auto isIt = [&](const auto& entry) {
                return static_cast<int>(entry.first.metric) == metric && entry.second.interval;
            };
            QVERIFY2(std::ranges::any_of(values, isIt),
                     std::string(infoOf(static_cast<Metric>(metric)).key).c_str());
        }
        QCOMPARE(model->index(1, MetricsTableModel::ValueColumn).data(), u"62.5%"_s);
        VERIFY_CONTAINS(model->index(1, 0).data(Qt::ToolTipRole).toString(),
                        u"whose predicted class is right");
        app.state.threshold.setTau(0.8);
        VERIFY_CONTAINS(model->asText(), u"things, n = 8\tRejected at τ\t0.375000");
    }

    void aClassLeadsToItsImages()
    {
        Browsing app;
        const QAbstractItemModelTester tester(app.find<ClassTableModel>());
        raise(app, "classes");
        const auto* table = app.find<QTableView>("classTable");
        const QModelIndex worst = table->model()->index(0, 0);
        QCOMPARE(worst.data(), u"Green thing"_s);
        QCOMPARE(worst.siblingAtColumn(ClassTableModel::MistakeColumn).data(), u"Red thing"_s);
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(worst).center());
        app.settle();
        QCOMPARE(app.listed().filter(u"Green Thing/"_s), app.listed());
        QCOMPARE(app.listed().size(), 3);
    }

    void unlabelledImagesGetNoReliabilityAndAreToldWhy()
    {
        WindowFixture app;
        app.openPath(writeThings(app.scratch) + u"/red_thing");
        QCOMPARE(app.find<ReliabilityPlot>()->summary(), QString());
        raise(app, "metrics");
        QTRY_VERIFY(app.state.metrics.isComplete());
        VERIFY_CONTAINS(app.text("metricConventions"), u"These images have no labels");
        QVERIFY(!app.state.metrics.measurements().contains({.metric = Metric::Accuracy}));
    }

    void theMetricsSayHowManyImagesHaveLabels()
    {
        WindowFixture app;
        app.openPath(
            app.scratch.write(u"some.csv"_s, "confidence,true_label,pred_label\n0.9,a,a\n0.8,a,b\n0.7,,b\n"));
        raise(app, "metrics");
        QTRY_VERIFY(app.state.metrics.isComplete());
        QCOMPARE(app.find<MetricsTableModel>()->index(0, 0).data().toString(), u"some, n = 3 (2 labelled)");
    }

    void presetsSayWhatTheyWereFittedOnAndCanBeSaved()
    {
        Browsing app;
        app.action(u"Reject 5% of In-Distribution Images"_s)->trigger();
        VERIFY_CONTAINS(app.state.tasks.message(),
                        u"needs at least 19 in-distribution images, and 8 are shown");

        app.state.browse.narrow(&Filter::familiarity, FamiliarityChoice::Seen);
        app.settle();
        app.action(u"Best Balanced Accuracy"_s)->trigger();
        app.settle();
        const double tau = app.state.threshold.tau().value_or(0);
        VERIFY_CLOSE(tau, (0.5 + 0.756) / 2, 1e-3);
        VERIFY_CONTAINS(app.text("tauOrigin"), u"fitted on all of the images shown");
        app.state.browse.setFilter({});
        app.settle();
        VERIFY_CONTAINS(app.text("tauOrigin"), u"fitted on 7 of the images shown");
        app.state.browse.narrow(&Filter::familiarity, FamiliarityChoice::Unseen);
        app.settle();
        VERIFY_CONTAINS(app.text("tauOrigin"), u"none of which is shown");

        app.action(u"Save τ to the Model…"_s)->trigger();
        app.chooseInDialog(app.scratch.path(u"tuned.safetensors"_s));
        QTRY_COMPARE(app.state.threshold.defaultTau(), tau);
        const ThresholdData saved =
            readModel(app.scratch.path(u"tuned.safetensors"_s)).calibration.value_or(ThresholdData());
        QCOMPARE(saved.tau, tau);
        QCOMPARE(saved.origin, "best balanced accuracy on 7 images of things (seen classes)");
        QVERIFY(!app.state.openSets.isForeign());
    }

    void anotherClassifiersTableHasItsOwnTau()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        app.openPath(
            app.scratch.write(u"other.csv"_s, "confidence,correct,is_ood\n0.99,1,0\n0.95,0,0\n0.3,,1\n"));
        QCOMPARE(app.find<ReliabilityPlot>()->series().at(0).reliability.count, 2U);
        QCOMPARE(app.find<CdfPlot>()->graphCount(), 2);
        QCOMPARE(app.state.threshold.tau(), std::nullopt);
        app.state.threshold.setTau(0.97);
        VERIFY_CONTAINS(app.text("verdict"), u"Familiar image"); // 0.908 against the model's own τ

        app.openPath(writeThings(app.scratch));
        VERIFY_CONTAINS(app.state.openSets.sets().back().problem, u"from another classifier");
        app.state.openSets.close(app.state.openSets.sets().front().id());
        app.state.openSets.resume(app.state.openSets.sets().front().id());
        app.settle();
        QCOMPARE(app.listed().size(), 9);
        QCOMPARE(app.state.threshold.tau(), 0.7);
    }
};

APN_TEST(TestLinkedPlots, QApplication)
#include "test_linked_plots.moc"

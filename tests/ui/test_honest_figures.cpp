// The window, evaluate and the exports count the same images, and say the same of them.

#include "core/files/fingerprints.h"
#include "core/model_files/model_file.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/plots/reliability_plot.h"
#include "ui/state/browse/browser_model.h"
#include "ui/widgets/analysis/error_rates.h"
#include "ui/widgets/common/filter_label.h"

#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QProcess>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// Of writeThings(), it was trained on red40 and calibrated on green36.
Model modelThatSaw(const QString& things, Model model = toyModel())
{
    const auto printOf = [&](const char* name) {
        return std::array{ImagePrint{.content = contentPrint(contentHash(things + name))}};
    };
    model.record.knowsTraining = true;
    model.record.trained.add(printOf("/red_thing/red40.png"));
    model.record.calibrated.add(printOf("/Green Thing/green36.png"));
    return model;
}

/// The file that the panel's own command writes.
QString exportedBy(WindowFixture& app, const char* dock, const QString& name)
{
    app.find<QDockWidget>(dock)->widget()->actions().at(1)->trigger();
    QStringList words =
        QProcess::splitCommand(QGuiApplication::clipboard()->text().replace(u'\'', u'"')).sliced(1);
    words.back() = app.scratch.path(name);
    runProgram(words, {.environment = {u"XDG_CACHE_HOME=" + app.scratch.path()}});
    return QString::fromUtf8(bytesOf(words.back()));
}

} // namespace

class TestHonestFigures : public QObject
{
    Q_OBJECT

private slots:
    void windowJsonTableAndFigureAgree()
    {
        const Scratch data;
        const QString things = writeThings(data);
        WindowFixture app(modelThatSaw(things));
        app.openPath(things);
        app.find<QDockWidget>("metrics")->raise();
        app.state.metrics.setWatched(true);
        QTRY_VERIFY(app.state.metrics.isComplete());
        const Measurement ece = app.state.metrics.measurements().at({.metric = Metric::Ece});
        QCOMPARE(app.state.browse.analysis()->all.size(), 6U);
        QCOMPARE_GT(app.state.browse.analysis()->inDistribution.rejectedCount(0.7), 0U);

        const QJsonObject json =
            runProgram({u"evaluate"_s, app.state.openSets.sets().front().source.runPath, u"--json"_s})
                .objects()
                .value(0);
        QCOMPARE(json[u"n"], 6);
        QCOMPARE(json[u"n_left_out"], 2);
        QCOMPARE(json[u"ece"].toDouble(), ece.value);
        QCOMPARE(json[u"intervals"][u"ece"][1].toDouble(), ece.interval.value_or(ValueRange()).high);

        const QString table = exportedBy(app, "metrics", u"metrics.csv"_s);
        VERIFY_CONTAINS(table, u",6,ece,%1,"_s.arg(ece.value, 0, 'g', QLocale::FloatingPointShortest));
        VERIFY_CONTAINS(table, u"Left out: 2 images");
        const QString rounded = u"ECE %1"_s.arg(ece.value, 0, 'f', 3);
        const QString figure = exportedBy(app, "reliability", u"diagram.svg"_s);
        VERIFY_CONTAINS(figure, rounded);
        VERIFY_CONTAINS(figure, u"2 training or calibration images left out");
        app.find<QDockWidget>("reliability")->raise();
        QTRY_VERIFY(app.find<ReliabilityPlot>()->summary().startsWith(rounded));
        for (const FilterLabel* label : app.window.findChildren<FilterLabel*>()) {
            QCOMPARE(label->text(), u"2 training or calibration images left out");
        }
    }

    void oneFilterBringsTheTrainingImagesBackAndTheirTilesSaySo()
    {
        const Scratch data;
        const QString things = writeThings(data);
        WindowFixture app(modelThatSaw(things));
        app.openPath(things);
        QVERIFY(!app.listed().contains(u"red_thing/red40.png"));
        app.action(u"Include Training Images"_s)->trigger();
        app.settle();
        QCOMPARE(app.listed().front(), u"red_thing/red40.png");
        QCOMPARE(app.find<BrowserModel>()->text(app.state.browse.listing().at(0), SortKey::Split),
                 u"trained on");
        VERIFY_CONTAINS(app.find<FilterLabel>()->text(), u"includes 2 training or calibration images");
        QCOMPARE(app.state.threshold.fitFalseRejection(0.2), QString());
        VERIFY_CONTAINS(app.state.threshold.choice(Score::Confidence).rule, u"on 7 images");
    }

    void pickingImagesChangesNoRateAndNoFit()
    {
        WindowFixture app;
        app.openPath(writeThings(app.scratch));
        const auto state = [&] {
            const Analysis& analysis = *app.state.browse.analysis();
            return std::tuple(app.find<ErrorRates>()->rows(), analysis.classes.size(),
                              analysis.all.reliability().accuracy);
        };
        const auto before = state();
        app.action(u"Confident and wrong"_s)->trigger();
        app.settle();
        QCOMPARE(app.listed().size(), 2);
        QVERIFY(state() == before);
        QCOMPARE(app.state.threshold.fitFalseRejection(0.2), QString());
        QCOMPARE(app.state.threshold.tau(), 0.5);

        const QString run = app.state.openSets.sets().front().source.runPath;
        const auto classes = [&](const QStringList& options) {
            const QString output = app.scratch.path(u"classes.csv"_s);
            const QString said =
                runProgram(QStringList{u"table"_s, u"classes"_s, run, u"-o"_s, output} + options).messages;
            return std::pair(bytesOf(output), said);
        };
        QCOMPARE(classes({u"--outcome=wrong"_s}).first, classes({}).first);
        VERIFY_CONTAINS(classes({u"--outcome=wrong"_s}).second, u"--outcome has no effect on classes");
        VERIFY_CONTAINS(QString::fromUtf8(classes({u"--verdict=accepted"_s}).first),
                        u"picked by their confidence");
    }

    void aFittedTauSaysSoInEveryExport()
    {
        WindowFixture app;
        app.openPath(writeThings(app.scratch));
        QCOMPARE(app.state.threshold.fitFalseRejection(0.3), QString());
        app.settle();
        const QString warning = u"was fitted on 8 of these 8 images"_s;
        VERIFY_CONTAINS(exportedBy(app, "metrics", u"metrics.md"_s), warning);

        app.state.exports.writeReport(app.scratch.path(u"paper"_s));
        app.settle();
        for (const char* name : {"index.html", "report.tex", "metrics.csv"}) {
            VERIFY_CONTAINS(QString::fromUtf8(bytesOf(app.scratch.path(u"paper/"_s + name))), warning);
        }
        app.state.exports.remember(app.state.exports.specFor(ExportKind::Metrics),
                                   app.scratch.path(u"again.md"_s));
        QCOMPARE(app.state.keeper.flush(), QString());
        runProgram({u"remake"_s, app.state.keeper.path()},
                   {.environment = {u"XDG_CACHE_HOME=" + app.scratch.path()}});
        VERIFY_CONTAINS(QString::fromUtf8(bytesOf(app.scratch.path(u"again.md"_s))), warning);
    }

    void theImagesOfASavedTauCountNoMore()
    {
        WindowFixture app;
        app.openPath(writeThings(app.scratch));
        app.state.browse.narrow(&Filter::name, std::string("red_thing"));
        app.settle();
        QCOMPARE(app.state.threshold.fitFalseRejection(0.4), QString());
        app.state.browse.setFilter({});
        std::optional<QString> problem;
        app.state.threshold.saveToModel(app.state.runner.modelPath(),
                                        [&](const QString& text) { problem = text; });
        QTRY_COMPARE(problem, QString());
        app.settle();
        QCOMPARE(app.state.browse.analysis()->leftOut.calibrated, 5U);
        QCOMPARE(app.state.browse.analysis()->inDistribution.size(), 3U);
        QCOMPARE(readModel(app.state.runner.modelPath()).record.calibrated.ascending().size(), 5U);
    }

    void aRejectedImageHasNoChanceAnywhere()
    {
        WindowFixture app(recalibratedToyModel());
        app.openPath(writeThings(app.scratch));
        BrowserModel model(
            {.tags = app.state.tags, .browse = app.state.browse, .threshold = app.state.threshold});
        model.setTilesPerRow(1);
        const auto toolTipAt = [&](std::size_t position) {
            return model.index(static_cast<int>(position), 0).data(Qt::ToolTipRole).toString();
        };
        VERIFY_CONTAINS(toolTipAt(0), u"Chance of being right");
        QVERIFY(!toolTipAt(7).contains(u"Chance"));

        const QString grey = app.scratch.path(u"things/red_thing/grey.png"_s);
        app.openPath(grey);
        QCOMPARE(app.text("chance"), QString());
        // Nor once another τ lets it in.
        const QStringList explain{u"explain"_s, grey, u"--tau=0"_s, u"--model"_s,
                                  app.state.runner.modelPath()};
        QVERIFY(!runProgram(explain).output.contains(u"Chance"));
        QVERIFY(runProgram(explain + QStringList{u"--json"_s}).objects().value(0)[u"p_correct"].isDouble());
    }

    void storedOodScoresWithoutAChanceDoNotHideIt()
    {
        // As calibrate leaves them.
        Model model = recalibratedToyModel();
        ThresholdData calibration = model.calibration.value_or(ThresholdData());
        for (CalibrationScores& image : calibration.ood.front().images) {
            image.scores.set(Score::Chance, std::nullopt);
        }
        model.calibration = calibration;
        WindowFixture app(model);
        app.openPath(writeThings(app.scratch));
        app.state.browse.setScore(Score::Chance);
        app.settle();
        QCOMPARE(app.state.browse.score(), Score::Chance);
        QCOMPARE(app.state.browse.analysis()->pooledOod.size(), 0U);
    }
};

APN_TEST(TestHonestFigures, QApplication)
#include "test_honest_figures.moc"

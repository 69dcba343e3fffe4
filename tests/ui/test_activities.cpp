// The window's three arrangements, and the choices that the user makes in them.

#include "core/model_files/model_file.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/drawing/colours.h"
#include "ui/exporting/export_options.h"
#include "ui/plots/cdf_plot.h"
#include "ui/plots/reliability_plot.h"
#include "ui/widgets/browse/browser_view.h"
#include "ui/widgets/export/export_editor.h"
#include "ui/widgets/inspect/photo_view.h"

#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QJsonDocument>
#include <QJsonObject>
#include <QListWidget>
#include <QPushButton>
#include <QSlider>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

bool isInView(const QWidget* widget)
{
    return !widget->visibleRegion().isEmpty();
}

} // namespace

class TestActivities : public QObject
{
    Q_OBJECT

private slots:
    void eachActivityHasItsArrangement()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        const auto* photo = app.find<PhotoView>();
        auto* browser = app.find<BrowserView>();
        QCOMPARE_GT(2 * photo->width(), app.window.width());
        QVERIFY(isInView(app.find<QWidget>("attributeTable")) && isInView(app.find<QWidget>("tauSlider")) &&
                isInView(app.find<CdfPlot>()) && isInView(app.find<ReliabilityPlot>()) && !isInView(browser));

        app.openPath(writeThings(app.scratch));
        QVERIFY(isInView(browser) && browser->width() > photo->width());
        QCOMPARE(app.window.tabifiedDockWidgets(app.find<QDockWidget>("reliability")).size(), 4);
        app.press(Qt::Key_F7);
        app.settle();
        QVERIFY(!isInView(browser) && !isInView(photo));
        QCOMPARE(app.find<ExportEditor>()->draft().spec().kind, ExportKind::Explanation);
        app.find<QListWidget>("exportKinds")->setCurrentRow(2);
        QCOMPARE(app.find<ExportEditor>()->draft().spec().kind, ExportKind::Reliability);

        app.press(Qt::Key_F6);
        app.settle();
        QTest::mouseDClick(browser->viewport(), Qt::LeftButton, {}, {20, 20});
        app.settle();
        QVERIFY(!isInView(browser) && isInView(photo));
        QCOMPARE(app.window.size(), QSize(1366, 768));
    }

    void theThemeAndTheTilesSizeAreKept()
    {
        const Scratch home;
        int columns = 0;
        {
            WindowFixture app(toyModel(), &home);
            app.openPath(writeThings(home));
            const int before = app.find<BrowserView>()->model()->columnCount();
            app.find<QSlider>("tileSize")->setValue(BrowserView::largestTile);
            columns = app.find<BrowserView>()->model()->columnCount();
            QCOMPARE_LT(columns, before);
            app.action(u"Dark"_s)->trigger();
        }
        QApplication::setPalette(QPalette());
        WindowFixture app(toyModel(), &home);
        app.settle();
        QCOMPARE(app.find<BrowserView>()->model()->columnCount(), columns);
        QVERIFY(isDark(app.window.palette()));
        app.action(u"System"_s)->trigger();
        app.settle();
        QVERIFY(!isDark(app.window.palette()));
    }

    void theCropCanBeDraggedResizedAndExported()
    {
        WindowFixture app;
        app.open(u"far.png"_s, patchImage({.width = 512, .height = 256}, {30, 60, 70, 70}, red));
        VERIFY_CONTAINS(app.text("verdict"), u"Out of distribution");
        auto* photo = app.find<PhotoView>();
        const auto drag = [&](const QPointF& from, const QPointF& to) {
            const QPoint end = photo->photoToView().map(to).toPoint();
            QTest::mousePress(photo, Qt::LeftButton, {}, photo->photoToView().map(from).toPoint());
            QTest::mouseMove(photo, end);
            QTest::mouseRelease(photo, Qt::LeftButton, {}, end);
            app.settle();
            return app.state.inspector.current().crop.box.value_or(CropBox());
        };
        QCOMPARE(drag({256, 128}, {60, 60}), (CropBox{.left = 0, .top = 0, .side = 224}));
        QCOMPARE(app.text("headline"), u"Red thing");
        const CropBox smaller = drag({224, 224}, {150, 150});
        VERIFY_CLOSE(smaller.side, 150, 1);
        VERIFY_CONTAINS(commandLine(app.state.exports.specFor(ExportKind::Explanation), {}),
                        u"--crop-box 0,0,%1 "_s.arg(smaller.side));
        app.find<QPushButton>("resetCrop")->click();
        app.settle();
        VERIFY_CONTAINS(app.text("verdict"), u"Out of distribution");
    }

    void gammaAndCandidatesReachTheImageTheSetsAndTheWorkspace()
    {
        const Scratch home;
        const auto accuracyIn = [](const WindowFixture& app) {
            return app.state.browse.analysis()->all.reliability().accuracy;
        };
        {
            WindowFixture app(toyModel(), &home);
            app.openPath(writeThings(home));
            app.openPath(home.path(u"things/red_thing/red40.png"_s));
            app.action(u"Candidates and γ…"_s)->trigger();
            app.find<QDoubleSpinBox>("gamma")->setValue(1);
            QVERIFY(!app.state.openSets.isBusy());
            app.settle();
            QCOMPARE(app.text("headline"), u"Blue thing");
            QCOMPARE(app.text("classChoice"), u"γ = 1 decided this: without it, Red thing would win.");
            QCOMPARE(accuracyIn(app), 1.0 / 8);
            app.find<QListWidget>("candidateList")->item(2)->setCheckState(Qt::Unchecked);
            app.settle();
            QCOMPARE(app.text("headline"), u"Red thing");
            QCOMPARE(app.state.exports.specFor(ExportKind::Metrics).classes.names.size(), 2);
        }
        WindowFixture app(toyModel(), &home);
        app.settle();
        QCOMPARE(app.state.runner.classChoice(),
                 (ClassChoice{.gamma = 1, .candidates = {true, true, false}}));
        QCOMPARE(accuracyIn(app), 5.0 / 8); // it loses the blue thing, and the grey image is now red
    }

    void aWorkspaceKeepsTheBuiltInModelThatItWasMadeWith()
    {
        const Scratch scratch;
        const QString path = scratch.path(u"w.apnspace"_s);
        writeWorkspace(path, {});
        QCOMPARE(readWorkspace(path).model, QString());
        QJsonObject released =
            QJsonDocument::fromJson(bytesOf(u"formats/version-3/workspace.apnspace"_s)).object();
        released[u"model"_s] = QJsonValue::Null;
        QCOMPARE(readWorkspace(scratch.write(u"w.apnspace"_s, QJsonDocument(released).toJson())).model,
                 smallModelPath());
    }

    void narrowScoresGetNarrowBinsAndTheSameEce()
    {
        WindowFixture app;
        app.settle();
        const auto* plot = app.find<ReliabilityPlot>();
        const Reliability fitted = plot->series().at(0).reliability;
        QCOMPARE(fitted.bins.size(), 10U); // the held-out images lie from 0.705 to 0.895
        QCOMPARE(plot->xAxis->range(), QCPRange(0.7, 0.9));
        app.find<QComboBox>("binSpacing")->setCurrentIndex(2);
        QCOMPARE(plot->series().at(0).reliability.bins.size(), 2U);
        QCOMPARE(plot->series().at(0).reliability.ece, fitted.ece);
    }
};

APN_TEST(TestActivities, QApplication)
#include "test_activities.moc"

#include "tests/support/test_main.h"
#include "tests/support/window_fixture.h"
#include "ui/widgets/inspect/heatmap_panel.h"
#include "ui/widgets/inspect/photo_view.h"

#include <QApplication>
#include <QComboBox>
#include <QSlider>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QColor colourOf(ColourMap map, double fraction)
{
    const auto [r, g, b] = colourAt(map, fraction);
    return {r, g, b};
}

/// What the view shows at a point of the photograph.
QColor shownAt(PhotoView* view, const QPointF& onPhoto)
{
    return view->grab().toImage().pixelColor(view->photoToView().map(onPhoto).toPoint());
}

/// Puts the best attribute on the photograph as opaque, raw cells of Viridis, by mouse and keys.
void showRawCells(const WindowFixture& app)
{
    QTest::mouseClick(app.find<HeatmapPanel>(), Qt::LeftButton);
    QTest::keyClick(app.find<QSlider>("opacity"), Qt::Key_End);
    QTest::keyClick(app.find<QComboBox>("colourMap"), Qt::Key_Down);
    QTest::keyClick(app.find<QComboBox>("interpolation"), Qt::Key_Down);
}

/// The box, in the photograph's pixels, around all that the view shows in this colour.
QRectF areaOf(PhotoView* view, const QColor& colour)
{
    const QImage image = view->grab().toImage();
    QRect box;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            box |= image.pixel(x, y) == colour.rgb() ? QRect(x, y, 1, 1) : QRect();
        }
    }
    return view->photoToView().inverted().mapRect(QRectF(box));
}

HeatmapScene sceneOf(const WindowFixture& app)
{
    return app.state.heatmaps.scene().value_or(HeatmapScene());
}

} // namespace

class TestHeatmaps : public QObject
{
    Q_OBJECT

private slots:
    void aPlantedPeakLandsOnItsPixel_data()
    {
        QTest::addColumn<int>("orientation");
        for (int orientation = 1; orientation <= 8; ++orientation) {
            QTest::addRow("EXIF %d", orientation) << orientation;
        }
    }

    void aPlantedPeakLandsOnItsPixel()
    {
        // 384x600 is resized to 256x400, so the crop starts at (24, 132) and a cell is 48 pixels a side.
        QFETCH(const int, orientation);
        const QRect cell(24 + (5 * 48), 132 + 48, 48, 48);
        WindowFixture app;
        app.state.inspector.open({app.scratch.write(
            u"turned.jpg"_s,
            orientedJpeg(patchImage({.width = 384, .height = 600}, cell, red), orientation))});
        app.settle();
        const Explanation explanation = app.state.inspector.current().explanation.value_or(Explanation());
        QCOMPARE(explanation.attributeRanking.at(0), Red);
        QCOMPARE(explanation.attributes[Red].peak, (Cell{.row = 1, .column = 5}));
        VERIFY_CLOSE(explanation.peakPoint(Red).x, 288, 1e-9);
        VERIFY_CLOSE(explanation.peakPoint(Red).y, 204, 1e-9);

        auto* view = app.find<PhotoView>();
        showRawCells(app);
        const QRectF drawn = areaOf(view, colourOf(ColourMap::Viridis, 1));
        const double screenPixel = 1 / view->photoToView().m11();
        QCOMPARE_LE(QLineF(drawn.topLeft(), QRectF(cell).topLeft()).length(), 1.5 * screenPixel);
        QCOMPARE_LE(QLineF(drawn.bottomRight(), QRectF(cell).bottomRight()).length(), 1.5 * screenPixel);
        // The peak's cross is open in the middle.
        QCOMPARE(shownAt(view, {288, 204}), colourOf(ColourMap::Viridis, 1));
        QCOMPARE_GT(shownAt(view, {288 + (8 * screenPixel), 204}).blue(), 150);

        // The photograph's own patch is under it.
        QTest::keyClick(app.find<QSlider>("opacity"), Qt::Key_Home);
        const QColor beneath = shownAt(view, {272, 188});
        QVERIFY(beneath.red() > 240 && beneath.green() < 20);
    }

    void theSpotlightLeavesTheMatchItsOwnColours()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        auto* view = app.find<PhotoView>();
        QCOMPARE(shownAt(view, {320, 96}), QColor(red));            // under no outline, tint or number
        QCOMPARE(shownAt(view, {200, 200}), QColor(117, 117, 117)); // from 128
        QTest::mouseClick(app.find<HeatmapPanel>(), Qt::LeftButton);
        QCOMPARE(shownAt(view, {320, 96}), QColor(red));
        QCOMPARE_LT(shownAt(view, {200, 200}).red(), 108);
    }

    void whatTheNetworkDidNotSeeIsDimmed()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        auto* view = app.find<PhotoView>();
        QTest::mouseClick(app.find<HeatmapPanel>(), Qt::LeftButton);
        QTest::keyClick(app.find<QSlider>("opacity"), Qt::Key_Home);
        QCOMPARE(areaOf(view, QColor(128, 128, 128)).toAlignedRect() & QRect(146, 18, 220, 220),
                 QRect(146, 18, 220, 220));
        for (const QPointF outside :
             {QPointF(142, 128), QPointF(370, 128), QPointF(256, 14), QPointF(256, 242)}) {
            QCOMPARE_LT(shownAt(view, outside).red(), 70);
        }
    }

    void theTopThreeAreTogetherUntilOneIsChosen()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        auto* view = app.find<PhotoView>();
        const QImage together = view->grab().toImage();
        QCOMPARE(sceneOf(app).top.size(), 3U);
        QCOMPARE_LT(QLineF(areaOf(view, QColor(0xE6, 0x9F, 0x00)).center(), {320, 96}).length(), 20);

        QTest::mouseClick(app.window.findChildren<HeatmapPanel*>().at(1), Qt::LeftButton);
        VERIFY_CONTAINS(app.text("photoCaption"), u"Patch color: yellow · rank 2");
        QCOMPARE_NE(view->grab().toImage(), together);
        app.press(Qt::Key_Escape);
        QCOMPARE(view->grab().toImage(), together);
    }

    void mapsShareOneScaleUnlessAskedNotTo()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        showRawCells(app);
        HeatmapPanel* second = app.window.findChildren<HeatmapPanel*>().at(1);
        const auto secondsPeak = [&] {
            const QRectF picture = second->pictureRect();
            return second->grab().toImage().pixelColor(
                (picture.topLeft() + (QPointF(5.15, 2.15) * picture.width() / 7)).toPoint());
        };
        const HeatmapScene scene = sceneOf(app);
        QCOMPARE(scene.sharedRange.high, scene.top[0].confidence);
        QCOMPARE(secondsPeak(),
                 colourOf(ColourMap::Viridis, scene.sharedRange.fraction(scene.top[1].confidence)));
        QCOMPARE_NE(secondsPeak(), colourOf(ColourMap::Viridis, 1));

        QTest::keyClick(app.find<QComboBox>("scale"), Qt::Key_Down);
        QCOMPARE(secondsPeak(), colourOf(ColourMap::Viridis, 1));
        VERIFY_CONTAINS(second->valueText(), u"own scale");
        QTest::keyClick(app.find<QComboBox>("colourMap"), Qt::Key_Down);
        QCOMPARE(secondsPeak(), colourOf(ColourMap::Inferno, 1));

        const HeatmapState nextStart(app.state.inspector, app.settings);
        QCOMPARE(nextStart.style(),
                 (OverlayStyle{
                     .opacity = 1, .colours = ColourMap::Inferno, .interpolation = Interpolation::Cells}));
    }

    void theValueUnderThePointerIsShown()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        showRawCells(app);
        auto* view = app.find<PhotoView>();
        const auto pointAt = [&](const QPointF& onPhoto) {
            QTest::mouseMove(app.window.windowHandle(),
                             view->mapTo(&app.window, view->photoToView().map(onPhoto).toPoint()));
            return app.find<HeatmapPanel>()->valueText();
        };
        const QString peak = QString::number(sceneOf(app).top[0].confidence, 'f', 3);
        QCOMPARE(pointAt({310, 86}), QString(peak + u" at the pointer"));
        QCOMPARE(pointAt({200, 200}), u"0.500 at the pointer");
        QCOMPARE(pointAt({50, 100}), QString(u"peak " + peak));
    }

    void theWheelZoomsAboutThePointerAndDraggingPans()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        showRawCells(app);
        auto* view = app.find<PhotoView>();
        const QTransform fitted = view->photoToView();
        const QPointF anchor = fitted.map(QPointF(300, 120));
        QWheelEvent wheel(anchor, view->mapToGlobal(anchor), {}, {0, 6 * 120}, Qt::NoButton, Qt::NoModifier,
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(view, &wheel);
        QCOMPARE(view->photoToView().m11(), fitted.m11() * std::pow(1.25, 6));
        QCOMPARE(view->photoToView().map(QPointF(300, 120)), anchor);

        QTest::mousePress(view, Qt::LeftButton, {}, {100, 100});
        QTest::mouseMove(view, {60, 130});
        QTest::mouseRelease(view, Qt::LeftButton, {}, {60, 130});
        QCOMPARE(view->photoToView().map(QPointF(300, 120)), anchor + QPointF(-40, 30));
        QCOMPARE_LT(QLineF(areaOf(view, colourOf(ColourMap::Viridis, 1)).center(), {320, 96}).length(), 0.5);

        app.press(Qt::Key_1, Qt::ControlModifier);
        QCOMPARE(view->photoToView().m11(), 1.0);
        app.press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(view->photoToView(), fitted);
    }
};

APN_TEST(TestHeatmaps, QApplication)
#include "test_heatmaps.moc"

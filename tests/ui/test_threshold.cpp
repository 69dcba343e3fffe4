#include "tests/support/test_main.h"
#include "tests/support/window_fixture.h"
#include "ui/plots/cdf_plot.h"
#include "ui/plots/reliability_plot.h"
#include "ui/widgets/analysis/error_rates.h"

#include <QApplication>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

void typeTau(const WindowFixture& app, const QString& text)
{
    auto* spinBox = app.find<QDoubleSpinBox>("tauSpinBox");
    spinBox->selectAll();
    QTest::keyClicks(spinBox, text);
    QTest::keyClick(spinBox, Qt::Key_Return);
}

/// τ as the slider, the spin box and the line have it.
QList<double> shownTaus(const WindowFixture& app)
{
    return {app.find<QSlider>("tauSlider")->value() / 10'000.0,
            app.find<QDoubleSpinBox>("tauSpinBox")->value(), app.find<CdfPlot>()->tau().value_or(-1)};
}

QString rates(const WindowFixture& app)
{
    const QList<QStringList> rows = app.find<ErrorRates>()->rows();
    return rows.at(0).at(3) + u" wrongly rejected, " + rows.at(1).at(3) + u" wrongly accepted";
}

} // namespace

class TestThreshold : public QObject
{
    Q_OBJECT

private slots:
    void thePlotsAreFullAndMarkTheImage()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        const auto* cdf = app.find<CdfPlot>();
        const auto* reliability = app.find<ReliabilityPlot>();
        QCOMPARE(shownTaus(app), QList<double>(3, 0.7));
        QVERIFY(cdf->markedImage() > 0.9);
        QCOMPARE(reliability->markedImage(), cdf->markedImage());
        QVERIFY(cdf->xAxis->range().contains(cdf->markedImage().value_or(-1)));
        // The fifth of the 20 held-out confidences is 0.745.
        QCOMPARE(cdf->graph(0)->data()->findBegin(0.745, false)->value, 0.25);
        // Ten wrong at a mean of 0.75 and ten right at 0.85.
        QCOMPARE(reliability->summary(), u"ECE 0.450 (0.450 in these bins), n = 20");
        QCOMPARE(app.find<ErrorRates>()->rows().at(1),
                 (QStringList{u"walls (stored)"_s, u"1"_s, u"9"_s, u"10.0%"_s}));
        VERIFY_CONTAINS(app.text("tauOrigin"), u"fitted on these held-out images");
    }

    void theSpinBoxMovesEverything()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        app.state.browse.setBinning({.wholeRange = true});
        app.find<QAction>("dots")->trigger();
        app.find<QAction>("acceptedOnly")->trigger();
        typeTau(app, u"0,7501"_s);
        QCOMPARE(shownTaus(app), QList<double>(3, 0.7501));
        QCOMPARE(rates(app), u"25.0% wrongly rejected, 0.0% wrongly accepted");
        const auto* reliability = app.find<ReliabilityPlot>();
        QCOMPARE(reliability->series().at(0).reliability.count, 15U);
        VERIFY_CLOSE(reliability->series().at(0).reliability.ece, ((5 * 0.775) + (10 * 0.15)) / 15, 1e-12);
        // Dots of 5 and 10 images: their areas are as their counts. They follow the line and its key, the
        // larger first.
        QCOMPARE(std::pow(reliability->graph(2)->scatterStyle().size() /
                              reliability->graph(3)->scatterStyle().size(),
                          2),
                 2.0);

        typeTau(app, u"0.99"_s);
        QCOMPARE(shownTaus(app), QList<double>(3, 0.99));
        QCOMPARE(reliability->summary(), QString());
        app.press(Qt::Key_R, Qt::ControlModifier);
        QCOMPARE(shownTaus(app), QList<double>(3, 0.7));
    }

    void theSliderTakesTheMouseAndKeepsTheArrowKeys()
    {
        WindowFixture app;
        app.scratch.write(u"2.png"_s, plantedImage(green));
        app.open(u"1.png"_s, plantedImage(red));
        auto* slider = app.find<QSlider>("tauSlider");
        slider->setFocus();
        app.press(Qt::Key_Right);
        QCOMPARE(shownTaus(app), QList<double>(3, 0.701));
        QCOMPARE(app.text("position"), u"1 of 2");

        const QPoint handle(QStyle::sliderPositionFromValue(slider->minimum(), slider->maximum(),
                                                            slider->value(), slider->width()),
                            slider->height() / 2);
        QTest::mousePress(slider, Qt::LeftButton, {}, handle);
        QTest::mouseMove(slider, {0, handle.y()});
        QCOMPARE(shownTaus(app), QList<double>(3, 0.5)); // before the button is let go
        QCOMPARE(rates(app), u"0.0% wrongly rejected, 100.0% wrongly accepted");
        QTest::mouseRelease(slider, Qt::LeftButton, {}, {0, handle.y()});
    }

    void theLineOnTheCdfCanBeDragged()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        auto* cdf = app.find<CdfPlot>();
        app.find<QAction>("acceptedOnly")->trigger();
        const auto at = [&](double tau) {
            return QPoint(qRound(cdf->xAxis->coordToPixel(tau)) + 3, cdf->height() / 2);
        };
        QTest::mousePress(cdf, Qt::LeftButton, {}, at(0.7));
        QCOMPARE(shownTaus(app), QList<double>(3, 0.7));
        QTest::mouseMove(cdf, at(0.8));
        QTest::mouseRelease(cdf, Qt::LeftButton, {}, at(0.8));
        QTest::mouseMove(cdf, at(0.6));
        const double tau = app.state.threshold.tau().value_or(0);
        VERIFY_CLOSE(tau, 0.8, 0.002);
        QCOMPARE(shownTaus(app), QList<double>(3, tau));
        QCOMPARE(app.find<ReliabilityPlot>()->series().at(0).reliability.accuracy, 1.0);
    }

    void anOodImageDoesNotPresentItsClass()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        VERIFY_CONTAINS(app.text("verdict"), u"Familiar image");
        QCOMPARE(app.text("headline"), u"Red thing");
        QCOMPARE(app.text("classes"), u"Runners-up: Blue thing, Green thing");
        QCOMPARE(app.text("details"), u"Softmax: Red thing 96%, Blue thing 2% (unseen), Green thing 2%.");

        const double confidence = app.state.threshold.imageConfidence().value_or(0);
        app.state.threshold.setTau(confidence);
        VERIFY_CONTAINS(app.text("verdict"), u"Familiar image");
        app.state.threshold.setTau(confidence + 1e-6);
        VERIFY_CONTAINS(app.text("verdict"), u"Out of distribution");
        QCOMPARE(app.text("headline"), u"No class can be trusted");
        QCOMPARE(app.text("classes"),
                 u"Nearest classes, not to be trusted: Red thing, Blue thing, Green thing");
        // "0.908 is below τ = 0.908" would read as a fault.
        const QStringList words = app.text("reason").remove(u':').split(u' ');
        QCOMPARE_LT(words.at(1).toDouble(), words.at(6).toDouble());
    }

    void aModelWithoutCalibrationGivesNoVerdictUntilTauIsSet()
    {
        Model model = toyModel();
        model.calibration.reset();
        WindowFixture app(model);
        app.open(u"red.png"_s, plantedImage(red));
        QCOMPARE(app.text("verdict"), u"No verdict");
        QVERIFY(app.find<ErrorRates>()->rows().isEmpty());
        QVERIFY(!app.action(u"The Model's Own τ"_s)->isEnabled());
        typeTau(app, u"0.95"_s);
        VERIFY_CONTAINS(app.text("verdict"), u"Out of distribution");
    }
};

APN_TEST(TestThreshold, QApplication)
#include "test_threshold.moc"

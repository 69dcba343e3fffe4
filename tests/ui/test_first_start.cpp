#include "tests/support/fake_hub.h"
#include "tests/support/test_main.h"
#include "tests/support/window_fixture.h"
#include "ui/plots/cdf_plot.h"
#include "ui/widgets/window/runner_banner.h"

#include <QApplication>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

Model modelOn(const FakeHub& hub)
{
    Model model = toyModel();
    model.embeddedBackbone.clear();
    model.hubBackbone = hub.file();
    return model;
}

} // namespace

class TestFirstStart : public QObject
{
    Q_OBJECT

private slots:
    void withoutANetworkTheUserPointsToTheFile()
    {
        const FakeHub hub;
        qputenv("HF_HUB_OFFLINE", "1");
        WindowFixture app(modelOn(hub));
        app.open(u"red.png"_s, plantedImage(red));
        const auto* banner = app.find<RunnerBanner>();
        VERIFY_CONTAINS(banner->message(), u"the backbone toys/colour-net is needed");
        VERIFY_CONTAINS(banner->message(), u"/model.safetensors");
        QCOMPARE(app.text("imageTitle"), u"red.png");
        QCOMPARE(app.text("headline"), u"Not explained yet");
        QCOMPARE(app.find<CdfPlot>()->graphCount(), 2);

        const auto locate = [&](const QByteArray& bytes) {
            QTest::mouseClick(app.find<QPushButton>("locateBackbone"), Qt::LeftButton);
            app.chooseInDialog(app.scratch.write(u"found.safetensors"_s, bytes));
            app.settle();
        };
        locate("something else");
        VERIFY_CONTAINS(banner->message(),
                        u"found.safetensors: this is not the model.safetensors of toys/colour-net");
        locate(hub.bytes());
        QVERIFY(!banner->isVisible());
        VERIFY_CONTAINS(app.text("headline"), u"Red thing");
    }

    void aDownloadShowsProgressAndCanBeCancelledAndTriedAgain()
    {
        FakeHub hub;
        hub.setBehaviour(FakeHub::Behaviour::Stall);
        WindowFixture app(modelOn(hub));
        app.state.inspector.open({app.scratch.write(u"red.png"_s, plantedImage(red))});
        QTRY_COMPARE(app.text("imageTitle"), u"red.png");
        QTRY_VERIFY(app.find<QProgressBar>()->isVisible());
        QCOMPARE(app.state.runner.status(), ModelRunner::Status::Loading);

        QTest::mouseClick(app.find<QPushButton>("cancelDownload"), Qt::LeftButton);
        app.settle();
        QVERIFY(app.find<QPushButton>("locateBackbone")->isVisible());

        hub.setBehaviour(FakeHub::Behaviour::Serve);
        QTest::mouseClick(app.find<QPushButton>("retry"), Qt::LeftButton);
        app.settle();
        VERIFY_CONTAINS(app.text("headline"), u"Red thing");
    }

    void closingDuringADownloadDoesNotWaitForIt()
    {
        FakeHub hub;
        hub.setBehaviour(FakeHub::Behaviour::Stall);
        qputenv("HF_HUB_DOWNLOAD_TIMEOUT",
                "100000"); // so that waiting for it would run into the test's time limit
        const WindowFixture app(modelOn(hub));
        QTRY_COMPARE(hub.requestCount(), 1);
        QCOMPARE(app.state.runner.status(), ModelRunner::Status::Loading);
    }

    void aDamagedModelIsNamed()
    {
        Model model = toyModel();
        model.classes.names.pop_back();
        WindowFixture app(model);
        app.open(u"red.png"_s, plantedImage(red));
        VERIFY_CONTAINS(app.find<RunnerBanner>()->message(), u"model.safetensors: the model is damaged");
        QVERIFY(!app.find<QPushButton>("locateBackbone")->isVisible());
    }
};

APN_TEST(TestFirstStart, QApplication)
#include "test_first_start.moc"

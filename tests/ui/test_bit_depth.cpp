#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/window_fixture.h"
#include "ui/drawing/photo.h"

#include <QApplication>
#include <QDir>
#include <QMenu>
#include <QToolButton>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// A bright and a dark image of a 12-bit camera. As 8 bits, their reds are 255 and 50.
QString writeCameraImages(const Scratch& scratch)
{
    qputenv("XDG_CACHE_HOME", scratch.path(u"cache"_s).toUtf8());
    QDir().mkpath(scratch.path(u"camera"_s));
    for (const auto& [name, level] : {std::pair{u"bright"_s, 4095}, {u"dark"_s, 803}}) {
        QImage image(256, 256, QImage::Format_RGBX64);
        image.fill(QColor::fromRgba64(level, 0, 0));
        image.save(scratch.path(u"camera/%1.png"_s.arg(name)));
    }
    return scratch.path(u"camera"_s);
}

int redOfDarkImage(WindowFixture& app)
{
    app.settle();
    for (const QString& name : {u"bright.png"_s, u"dark.png"_s}) {
        app.state.selection.pick(app.listed().indexOf(name));
        app.settle();
    }
    return app.state.inspector.current().photo.pixels().pixels.at(0);
}

} // namespace

class TestBitDepth : public QObject
{
    Q_OBJECT

private slots:
    void theCardShowsItAndSetsItForGood()
    {
        const Scratch home;
        {
            WindowFixture app(toyModel(), &home);
            app.openPath(writeCameraImages(home));
            VERIFY_CONTAINS(app.text("setDetails"), u"read as 12 bits, going by their samples");
            QCOMPARE(redOfDarkImage(app), 50);
            emit app.find<QToolButton>("setMenu")->menu()->aboutToShow();
            app.action(u"14 Bits"_s)->trigger();
            QCOMPARE(redOfDarkImage(app), 12);
            app.window.close();
        }
        WindowFixture again(toyModel(), &home, {}, WindowFixture::Start::AsTheProgram);
        again.settle();
        QCOMPARE(again.state.openSets.sets().at(0).request.bitDepth, 14);
        VERIFY_CONTAINS(QString::fromStdString(again.state.openSets.sets().at(0).source.summary),
                        u"read as 14 bits, as you chose");
    }

    void aRunIsScoredAgainAtAnotherDepthAndKeepsThat()
    {
        WindowFixture app;
        const QString folder = writeCameraImages(app.scratch);
        const auto score = [&](const QStringList& options) {
            return runProgram(QStringList{u"score"_s, folder, u"-o"_s, app.scratch.path(u"r.apnrun"_s),
                                          u"--model"_s, app.state.runner.modelPath()} +
                              options)
                .output;
        };
        QCOMPARE(runProgram({u"list"_s, folder, u"--json"_s}).objects().at(0)[u"bit_depth"], 12);
        VERIFY_CONTAINS(score({}), u"2 scored");
        VERIFY_CONTAINS(score({u"--bit-depth"_s, u"16"_s}), u"2 scored");
        VERIFY_CONTAINS(score({}), u"2 kept");
        app.openPath(app.scratch.path(u"r.apnrun"_s));
        QCOMPARE(redOfDarkImage(app), 3);
    }
};

APN_TEST(TestBitDepth, QApplication)
#include "test_bit_depth.moc"

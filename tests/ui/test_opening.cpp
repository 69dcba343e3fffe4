#include "tests/support/test_main.h"
#include "tests/support/window_fixture.h"
#include "ui/drawing/photo.h"
#include "ui/state/common/samples.h"
#include "ui/widgets/common/banner.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QSignalSpy>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

class TestOpening : public QObject
{
    Q_OBJECT

private slots:
    void startsOnAnExplainedSample()
    {
        WindowFixture app;
        app.state.open(QStringList());
        app.settle();
        QCOMPARE(app.window.windowTitle(), u"Sample: red-winged blackbird – APN Scope");
        QVERIFY(app.state.inspector.current().explanation);
        VERIFY_CONTAINS(app.text("modelAndDevice"), u"Model: Toy · ResNet-18 on CPU");
        for (const Sample& sample : samples()) {
            QCOMPARE(app.state.inspector.current().path, sample.path);
            QVERIFY(!sample.credit.isEmpty());
            app.press(Qt::Key_Right);
            app.settle();
        }
        QCOMPARE(app.text("position"), u"10 of 10");
        QVERIFY(app.state.recentFiles.paths().isEmpty());
    }

    void opensByDialogAndFromTheRecentFiles()
    {
        WindowFixture app;
        const QString path = app.scratch.write(u"R&D.png"_s, plantedImage(green));
        app.press(Qt::Key_O, Qt::ControlModifier);
        app.chooseInDialog(path);
        app.settle();
        VERIFY_CONTAINS(app.text("headline"), u"Green thing");

        app.open(u"other/red.png"_s, plantedImage(red));
        auto* recent = app.find<QMenu>("recentMenu");
        recent->popup({});
        QAction* entry = recent->actions().at(1);
        QVERIFY(entry->text().endsWith(u"R&&D.png"));
        QTest::mouseClick(recent, Qt::LeftButton, {}, recent->actionGeometry(entry).center());
        app.settle();
        QCOMPARE(app.text("imageTitle"), u"R&D.png");
    }

    void opensWhatIsDroppedAndNeverMovesIt()
    {
        WindowFixture app;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(app.scratch.write(u"#1 100%.png"_s, plantedImage(blue)))});
        QDragEnterEvent enter(QPointF(9, 9), Qt::MoveAction | Qt::CopyAction, &data, Qt::LeftButton,
                              Qt::ShiftModifier);
        QApplication::sendEvent(&app.window, &enter);
        QVERIFY(enter.isAccepted());
        QDropEvent drop({9, 9}, Qt::MoveAction | Qt::CopyAction, &data, Qt::LeftButton, Qt::ShiftModifier);
        QApplication::sendEvent(&app.window, &drop);
        QCOMPARE(drop.dropAction(), Qt::CopyAction);
        app.settle();
        VERIFY_CONTAINS(app.text("headline"), u"Blue thing");
        VERIFY_CONTAINS(app.text("details"), u"(unseen)");
    }

    void opensPastedPixelsAndPaths()
    {
        WindowFixture app;
        const auto paste = [&] {
            app.press(Qt::Key_V, Qt::ControlModifier);
            app.settle();
        };
        QApplication::clipboard()->setImage(toQImage(plantedImage(green)));
        paste();
        QCOMPARE(app.text("imageTitle"), u"Pasted image");
        QCOMPARE(app.state.inspector.current().photo.pixels(), plantedImage(green));

        QApplication::clipboard()->setText(app.scratch.write(u"red.png"_s, plantedImage(red)) + u'\n');
        paste();
        VERIFY_CONTAINS(app.text("headline"), u"Red thing");

        QApplication::clipboard()->setText(u"hello"_s);
        paste();
        VERIFY_CONTAINS(app.state.tasks.message(), u"not something that APN Scope can open");
    }

    void arrowKeysStepThroughTheFolderAndPastABadFile()
    {
        WindowFixture app;
        app.scratch.write(u"img10.png"_s, plantedImage(green));
        const QString bad = app.scratch.write(u"IMG9.jpg"_s, encoded(plantedImage(blue), "jpg").chopped(300));
        app.open(u"img2.png"_s, plantedImage(red));
        QCOMPARE(app.text("position"), u"1 of 3");

        app.press(Qt::Key_Right);
        app.settle();
        const auto* banner = app.find<Banner>("problemBanner");
        QVERIFY(banner->isVisible());
        VERIFY_CONTAINS(banner->message(), QString(bad + u": the JPEG ends early"));
        QCOMPARE(app.text("imageTitle"), u"img2.png");
        VERIFY_CONTAINS(app.text("headline"), u"Red thing");

        app.press(Qt::Key_Right);
        app.settle();
        QVERIFY(!banner->isVisible());
        QCOMPARE(app.text("position"), u"3 of 3");
        VERIFY_CONTAINS(app.text("headline"), u"Green thing");

        app.press(Qt::Key_Left);
        app.press(Qt::Key_Left);
        app.settle();
        QCOMPARE(app.text("imageTitle"), u"img2.png");
    }

    void aBadFileLeavesEverythingAsItWas()
    {
        WindowFixture app;
        const QString good = app.open(u"red.png"_s, plantedImage(red));
        app.state.inspector.open({app.scratch.write(u"elsewhere/<b>.png"_s, "no image")});
        app.settle();
        const auto* banner = app.find<Banner>("problemBanner");
        VERIFY_CONTAINS(banner->message(), u"<b>.png: this is not an image");
        QCOMPARE(app.state.inspector.current().path, good);
        QCOMPARE(app.state.inspector.sequence().paths, QStringList{good});
        QCOMPARE(app.state.recentFiles.paths(), QStringList{good});
        QTest::mouseClick(banner->findChild<QPushButton*>(), Qt::LeftButton);
        QVERIFY(!banner->isVisible());
    }

    void aBadArgumentStillLeavesASample()
    {
        WindowFixture app;
        app.state.inspector.open({app.scratch.path(u"absent.jpg"_s)});
        app.settle();
        VERIFY_CONTAINS(app.find<Banner>("problemBanner")->message(), u"absent.jpg: there is no such file");
        QCOMPARE(app.state.inspector.current().path, samples().front().path);
        QVERIFY(app.state.inspector.current().explanation);
    }

    void theNewestRequestWins()
    {
        WindowFixture app;
        for (int index = 0; index < 10; ++index) {
            app.scratch.write(u"many/%1.png"_s.arg(index), plantedImage(index == 9 ? green : red));
        }
        app.openPath(app.scratch.path(u"many/0.png"_s));
        const QSignalSpy shown(&app.state.inspector, &Inspector::currentChanged);
        for (int step = 0; step < 12; ++step) {
            app.state.inspector.step(1);
        }
        QCOMPARE(app.text("imageTitle"), u"0.png");
        app.settle();
        QCOMPARE(shown.size(), 1);
        VERIFY_CONTAINS(app.text("headline"), u"Green thing");
    }
};

APN_TEST(TestOpening, QApplication)
#include "test_opening.moc"

#include "tests/support/packing.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"

#include <QApplication>
#include <QDir>
#include <QMimeData>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

class TestOpeningDatasets : public QObject
{
    Q_OBJECT

private slots:
    void anArchiveOpensFromTheMenuAndComesBack()
    {
        const OwnCache cache;
        const Scratch home;
        writeThings(home, u"made/v2"_s);
        home.write(u"made/README.md"_s, "<b>Things</b>");
        const QString archive = writeArchive(home, u"things.tar.gz"_s, u"made"_s);
        {
            WindowFixture app(toyModel(), &home);
            app.action(u"Open Dataset Archive…"_s)->trigger();
            app.chooseInDialog(archive);
            app.settle();
            QCOMPARE(app.state.openSets.sets().at(0).source.set.name, "things");
            QCOMPARE(app.text("setDetails"),
                     u"Class folders, in an archive: 9 images. 3 classes: 2 seen by the model, 1 unseen.\n"
                     "Classes: Green Thing, blue-thing, red_thing.\nThe dataset lies in v2/.\n"
                     "Passed over: README.md (not images).");
        }
        QVERIFY(QDir(cache.path(u"apnscope/archives"_s)).removeRecursively());
        WindowFixture app(toyModel(), &home, {}, WindowFixture::Start::AsTheProgram);
        app.settle();
        QCOMPARE(app.listed().size(), 9);
        const ScoreSource& source = app.state.openSets.sets().at(0).source;
        QVERIFY(QFile::exists(source.pathOf(source.set.chunks.front()->front())));
    }

    void aDroppedArchiveWithATableIsNoOodSet()
    {
        const OwnCache cache;
        WindowFixture app;
        app.scratch.write(u"made/train_images/a.png"_s, plantedImage(qRgb(255, 0, 0)));
        app.scratch.write(u"made/train.csv"_s, "id,label\na,red thing\n");
        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(writeArchive(app.scratch, u"k.zip"_s, u"made"_s))});
        app.state.open(dropped);
        app.settle();
        QVERIFY(!app.state.openSets.sets().at(0).source.set.ood);
        QCOMPARE(app.listed().size(), 1);
        VERIFY_CONTAINS(app.text("setDetails"), u"The labels are in the column label of train.csv.");
    }
};

APN_TEST(TestOpeningDatasets, QApplication)
#include "test_opening_datasets.moc"

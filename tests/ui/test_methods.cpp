#include "core/files/file_io.h"
#include "tests/support/fake_hub.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/widgets/models/method_dialog.h"

#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

class TestMethods : public QObject
{
    Q_OBJECT

private slots:
    void theWindowComparesAndBrowsesWhatTheCommandDoes()
    {
        const OwnCache cache;
        const FakeHub hub{"facebook/dinov2-small"};
        WindowFixture app;
        const QString dataset = writeColourFolders(app.scratch, u"colours"_s, {100, 100});
        const QString walls = writeWalls(app.scratch);
        app.openPath(dataset);
        app.action(u"Compare Methods…"_s)->trigger();
        const MethodSession& session = app.find<MethodDialog>()->session();
        QCOMPARE(app.find<QLineEdit>("methodDataset")->text(), dataset);
        app.find<QLineEdit>("methodOod")->setText(walls);
        QCOMPARE(app.window.findChildren<QLineEdit*>("methodOod").size(), 2);
        app.find<QSpinBox>("methodSeeds")->setValue(1);

        auto* start = app.find<QPushButton>("methodStart");
        start->click();
        start->click();
        QVERIFY(!session.isRunning());
        start->click();
        QTRY_VERIFY_WITH_TIMEOUT(!session.isRunning(), 600'000);
        QCOMPARE(session.problem(), QString());
        QVERIFY(session.notices().contains(
            u"There are too few classes or images to leave some classes out of training."));
        QCOMPARE(app.find<QTableView>("methodFigures")->model()->rowCount(), std::ssize(comparedMethods()));

        const QDir folder(dataset + u"-methods");
        QCOMPARE(folder.entryList(QDir::Files).join(u' '),
                 u"answers.csv methods.csv methods.md methods.tex reliability.pdf risk-coverage.pdf "
                 u"roc-walls.pdf scores-colours.csv scores-walls.csv");
        const QString other = app.scratch.path(u"by command"_s);
        const ProgramResult result =
            runProgram({u"compare"_s, dataset, u"--ood"_s, walls, u"--seeds"_s, u"1"_s, u"-o"_s, other});
        QVERIFY2(result.status == 0 && result.output.contains(u"walls: AUROC"), qPrintable(result.messages));
        QCOMPARE(readFile(other + u"/answers.csv", 1 << 20),
                 readFile(folder.filePath(u"answers.csv"_s), 1 << 20));

        app.find<QPushButton>("methodBrowse")->click();
        app.settle();
        QCOMPARE(app.state.openSets.sets().size(), 2U);
        QVERIFY(app.state.openSets.sets().back().source.set.ood);
        QCOMPARE(app.listed().size(), 23);
        QCOMPARE(app.state.browse.listing().ranking->scores.size(), comparedMethods().size());
        app.action(u"DUQ"_s)->trigger();
        app.settle();
        QCOMPARE(app.state.browse.score(), Score::Duq);
        const RankedRow& surest = app.state.browse.listing().at(0);
        QCOMPARE(surest.unitScore, surest.image->score(Score::Duq));
        QVERIFY(QFileInfo::exists(app.state.browse.setOf(surest)->source.pathOf(*surest.image)));
    }

    void aFileOfTheUsersIsNeverReplaced()
    {
        const OwnCache scratch;
        const QString own = scratch.write(u"paper/methods.tex"_s, "\\section{Methods}");
        const ProgramResult result =
            runProgram({u"compare"_s, scratch.path(u"absent"_s), u"-o"_s, scratch.path(u"paper"_s)});
        QCOMPARE(result.status, 1);
        QVERIFY2(result.messages.contains(u"methods.tex: this file is not from an earlier report"),
                 qPrintable(result.messages));
        QCOMPARE(readFile(own, 100), "\\section{Methods}");
    }
};

APN_TEST(TestMethods, QApplication)
#include "test_methods.moc"

// Other classifiers' predictions, through the commands and the window.

#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/window_fixture.h"
#include "ui/exporting/export_options.h"
#include "ui/widgets/browse/columns_dialog.h"
#include "ui/widgets/common/banner.h"

#include <QApplication>
#include <QComboBox>
#include <QJsonArray>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QJsonObject evaluationOf(const QStringList& arguments)
{
    return runProgram(QStringList{u"evaluate"_s, u"--json"_s, u"--resamples=0"_s} + arguments)
        .objects()
        .value(0);
}

void chooseItem(QComboBox* box, const QString& text)
{
    box->setCurrentIndex(box->findText(text));
    emit box->activated(box->currentIndex());
}

} // namespace

class TestPredictionCommands : public QObject
{
    Q_OBJECT

private slots:
    void aColumnPerClassGivesSceATemperatureAndClassSets()
    {
        // Class 0 is predicted at 0.9, and is right in 14 rows of 20. 0.1 and 0.9 are edges of bins.
        const Scratch scratch;
        const QString table =
            scratch.write(u"p.csv"_s, "0.9,0.1\n"_ba.repeated(20) + "0.85,0.15\n"_ba.repeated(20));
        const QString labels =
            scratch.write(u"l.txt"_s, "0\n"_ba.repeated(14) + "1\n"_ba.repeated(6) + "0\n"_ba.repeated(20));
        const QJsonObject result =
            evaluationOf({table, u"--labels"_s, labels, u"--ood"_s, scratch.write(u"o.csv"_s, "0.5,0.5\n")});
        QCOMPARE(result[u"accuracy"], 0.85);
        VERIFY_CLOSE(result[u"ece"].toDouble(), 0.025, 1e-9);
        VERIFY_CLOSE(result[u"sce"].toDouble(), (0.025 + ((0.2 + 0.15) / 2)) / 2, 1e-6);
        QCOMPARE_GT(result[u"temperature"].toDouble(), 1.0);
        QCOMPARE(result[u"p_correct"][u"method"], u"p_temperature"_s);
        QCOMPARE(result[u"p_correct"][u"ood"][0][u"auroc"], 1.0);
        QCOMPARE_GE(result[u"class_sets"][u"coverage"].toDouble(), 0.9);

        const QStringList report{u"report"_s, table,   u"--labels"_s,
                                 labels,      u"-o"_s, scratch.path(u"report"_s)};
        QCOMPARE(runProgram(report).status, 0);
        QVERIFY(QFileInfo::exists(scratch.path(u"report/recalibration.tex"_s)));
        const QString kept = scratch.write(u"l.csv"_s, bytesOf(labels));
        VERIFY_CONTAINS(
            runProgram({u"table"_s, u"accuracy"_s, table, u"--labels"_s, kept, u"-o"_s, kept}).messages,
            u"its own input");
    }

    void aRawScoreHasNoCalibrationAnywhere()
    {
        const Scratch scratch;
        const QString inside = scratch.write(u"in.csv"_s, "gt_id,pred,knn\n1,1,0.2\n0,1,3\n");
        const QStringList mapping{u"--ood"_s, scratch.write(u"out.csv"_s, "knn\n7\n"),
                                  u"--map=true_label=gt_id,confidence=knn"_s};
        const QJsonObject result = evaluationOf(QStringList{inside, u"--values=ood-scores"_s} + mapping);
        QCOMPARE(result[u"accuracy"], 0.5);
        QCOMPARE(result[u"ood"][0][u"auroc"], 1.0);
        QVERIFY(result[u"ece"].isNull() && result[u"mce_count"].isNull() &&
                result[u"scores"][u"confidence"][u"ece"].isNull());
        VERIFY_CONTAINS(runProgram(QStringList{u"evaluate"_s, inside} + mapping).output,
                        u"which way the score runs");
        const QStringList figure{u"figure"_s, u"reliability"_s, inside, u"-o"_s, scratch.path(u"f.pdf"_s)};
        VERIFY_CONTAINS(runProgram(figure + mapping).messages, u"no reliability diagram");
        QCOMPARE(
            runProgram(QStringList{u"report"_s, inside, u"-o"_s, scratch.path(u"report"_s)} + mapping).status,
            0);
        QCOMPARE(runProgram({u"evaluate"_s, inside, u"--map=truth"_s}).status, 2);
    }

    void theDialogsMappingReachesTheWorkspaceAndTheCommand()
    {
        const Scratch home;
        const QString table = home.write(u"theirs.csv"_s, "Katze,Hund,Zeit\n3.5,1.5,9\n2.5,2.75,7\n");
        const QString labels = home.write(u"labels.txt"_s, "Katze\nKatze\n");
        const QString output = home.path(u"accuracy.csv"_s);
        const QString workspace = home.path(u"w.apnspace"_s);
        {
            WindowFixture app(toyModel(), &home);
            app.openPath(table);
            VERIFY_CONTAINS(app.find<Banner>("columnsBanner")->message(), u"theirs.csv was not opened");
            app.find<QPushButton>("mapColumns")->click();
            const auto* dialog = app.find<ColumnsDialog>();
            QTRY_VERIFY(!dialog->isBusy());
            QVERIFY(!app.find<QPushButton>("columnsAccept")->isEnabled());
            chooseItem(app.find<QComboBox>("column_last_class"), u"Hund"_s);
            QTRY_VERIFY(!dialog->isBusy());
            VERIFY_CONTAINS(app.text("columnsVerdict"), u"may be probabilities or logits");
            chooseItem(app.find<QComboBox>("columnValues"), u"Logits or log-probabilities"_s);
            app.find<QLineEdit>("labelsFile")->setText(labels);
            QTRY_VERIFY(!dialog->isBusy());
            const auto* rows = app.find<QTableWidget>("columnsPreview");
            QCOMPARE(rows->item(1, 0)->text() + rows->item(1, 1)->text() + rows->item(1, 2)->text(),
                     u"KatzeHund0.5622");
            app.find<QPushButton>("columnsAccept")->click();
            app.settle();
            QCOMPARE(app.state.browse.analysis()->all.reliability().accuracy, 0.5);
            QVERIFY(app.find<Banner>("columnsBanner")->isHidden());

            const ExportSpec spec = app.state.exports.specFor(ExportKind::Accuracy);
            QCOMPARE(runProgram(commandArguments(spec, output)).status, 0);
            app.state.exports.remember(spec, output);
            app.state.keeper.saveAs(workspace);
        }
        const QByteArray written = bytesOf(output);
        VERIFY_CONTAINS(QString::fromUtf8(written), u",0.5");
        QVERIFY(QFile::remove(output));
        QCOMPARE(runProgram({u"remake"_s, workspace}).status, 0);
        QCOMPARE(bytesOf(output), written);
        WindowFixture again(toyModel(), &home, {workspace});
        again.settle();
        QCOMPARE(again.state.browse.analysis()->all.size(), 2U);
    }
};

APN_TEST(TestPredictionCommands, QApplication)
#include "test_prediction_commands.moc"

#include "core/files/file_io.h"
#include "core/model_files/model_file.h"
#include "core/weights/safetensors.h"
#include "tests/support/held_file.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/widgets/common/banner.h"
#include "ui/widgets/common/drawing_view.h"
#include "ui/widgets/models/class_dialog.h"
#include "ui/widgets/models/comparison_dialog.h"
#include "ui/widgets/models/import_dialog.h"
#include "ui/widgets/models/training_wizard.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableView>
#include <QTextBrowser>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// With fewer attributes, in another order, and a γ with which every image is taken for the unseen class.
QString writeOtherModel(const Scratch& scratch)
{
    Model model = toyModel();
    const Matrix directions{.rows = 3, .columns = 4, .values = {-1, -1, 2, 0, -1, 2, -1, 0, 2, -1, -1, 0}};
    model.name = "<b>Other";
    model.attributeNames = {"blue", "green", "red"};
    model.heads = {.prototypes = directions, .classWeights = directions};
    model.classes.attributes = {.rows = 3, .columns = 3, .values = {0, 0, 1, 0, 1, 0, 1, 0, 0}};
    model.classes.gamma = 1;
    model.calibration = ThresholdData{.tau = 0.6};
    writeModel(scratch.path(u"other.safetensors"_s), model);
    return scratch.path(u"other.safetensors"_s);
}

void awaitModel(WindowFixture& app, const QString& path)
{
    QTRY_COMPARE(app.state.runner.modelPath(), path);
    app.settle();
}

void use(WindowFixture& app, const QString& path)
{
    app.state.open({path});
    awaitModel(app, path);
}

QString rowText(const QAbstractItemModel& model, int row)
{
    QStringList cells;
    for (int column = 0; column < model.columnCount(); ++column) {
        cells.append(model.index(row, column).data().toString());
    }
    return cells.join(u'|');
}

} // namespace

class TestModels : public QObject
{
    Q_OBJECT

private slots:
    void aSwitchExplainsAndScoresAgainAndKeepsEachModelsTau()
    {
        WindowFixture app;
        const QString first = app.state.runner.modelPath();
        app.openPath(writeThings(app.scratch));
        QCOMPARE(app.state.threshold.fitFalseRejection(0.25), QString());
        const std::optional<double> fitted = app.state.threshold.tau();
        app.state.heatmaps.selectAttribute(Awkward);

        use(app, writeOtherModel(app.scratch));
        QCOMPARE(app.find<QTableView>("attributeTable")->model()->rowCount(), 3);
        VERIFY_CONTAINS(app.text("headline"), u"Blue thing");
        QCOMPARE(app.state.threshold.tau(), 0.6);
        QCOMPARE(app.state.browse.analysis()->all.reliability().accuracy, 1.0 / 8);

        use(app, first);
        QCOMPARE(app.state.browse.analysis()->all.reliability().accuracy, 5.0 / 8);
        QCOMPARE(app.state.threshold.tau(), fitted);
        VERIFY_CONTAINS(app.text("tauOrigin"), u"fitted on all of the images shown");
        QCOMPARE(app.state.models.paths(), (QStringList{defaultModelPath(), smallModelPath(), first,
                                                        app.scratch.path(u"other.safetensors"_s)}));
    }

    void aSwitchDuringScoringMixesNoScores()
    {
        WindowFixture app;
        app.settle();
        const QString first = app.state.runner.modelPath();
        const QString dataset = writeToyDataset(app.scratch);
        HeldFile held(toyImage(app.scratch, u"001.Red/20.jpg"_s));
        app.state.open({dataset});
        held.awaitReader();
        connect(&app.state.runner, &ModelRunner::modelRead, this, [&held] { held.release(); });
        for (const QString& model : {writeOtherModel(app.scratch), first}) {
            use(app, model);
            const RankedImages& ranking = *app.state.browse.listing().ranking;
            QCOMPARE(ranking.sets.front().size(), 180U);
            for (const RankedRow& entry : ranking.rows) {
                if (entry.set == 0 && entry.image->name.starts_with("001.Red")) {
                    QVERIFY(ranking.attributes[entry.topAttribute].ends_with("red"));
                }
            }
        }
    }

    void aRunIsScoredAgainElsewhereAndStaysAsItIs()
    {
        WindowFixture app;
        const QString run = app.scratch.path(u"things.apnrun"_s);
        runProgram(
            {u"score"_s, writeThings(app.scratch), u"-o"_s, run, u"--model"_s, app.state.runner.modelPath()});
        const QByteArray before = readFile(run, 1 << 24);
        app.openPath(run);
        use(app, writeOtherModel(app.scratch));
        QVERIFY(!app.state.openSets.isForeign());
        QCOMPARE(app.state.browse.analysis()->all.reliability().accuracy, 1.0 / 8);
        QVERIFY(readFile(run, 1 << 24) == before);
    }

    void aGuessedRoleIsGuessedAgainForTheNextModel()
    {
        Model stranger = toyModel();
        stranger.classes.names = {"a", "b", "c"};
        WindowFixture app(stranger);
        app.openPath(writeThings(app.scratch));
        QVERIFY(app.state.openSets.sets().front().source.set.ood);
        use(app, writeOtherModel(app.scratch));
        QVERIFY(!app.state.openSets.sets().front().source.set.ood);
    }

    void aBadModelLeavesThePresentOne()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        app.state.models.open(app.scratch.path(u"absent.safetensors"_s));
        QTRY_VERIFY(app.state.tasks.message().contains(u"no such file"));
        VERIFY_CONTAINS(app.text("headline"), u"Red thing");
    }

    void aFittedTauOutlastsAnotherClassifiersTable()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        QCOMPARE(app.state.threshold.fitFalseRejection(0.2), QString());
        app.openPath(app.scratch.write(u"theirs.csv"_s, "path,confidence,correct\nred.png,0.9,1\n"));
        QVERIFY(!app.state.threshold.tau() && app.state.threshold.modelTau() == 0.735);
        QVERIFY(!app.state.selection.currentPosition()); // the user's own photograph stays
        app.state.openSets.close(app.state.openSets.sets().front().id());
        app.settle();
        VERIFY_CONTAINS(app.text("tauOrigin"), u"fitted on all of the images shown");
    }

    void eachModelHasACard()
    {
        WindowFixture app;
        use(app, writeOtherModel(app.scratch));
        app.action(u"Model Cards…"_s)->trigger();
        const auto* card = app.find<QTextBrowser>();
        QTRY_VERIFY(card->toPlainText().contains(u"<b>Other"));
        VERIFY_CONTAINS(card->toPlainText(), u"3: Blue; Green; Red");
        app.find<QDialog>()->findChild<QListWidget*>()->setCurrentRow(3);
        QTRY_VERIFY(card->toPlainText().contains(u"20: 50.0% right"));
        VERIFY_CONTAINS(card->toPlainText(), u"10: 90.0% rejected at τ, AUROC 1.0000");
    }

    void twoModelsAreComparedOnTheOpenSets()
    {
        WindowFixture app;
        app.openPath(writeThings(app.scratch));
        app.openPath(writeWalls(app.scratch));
        const ComparisonDialog& dialog = *app.compareWith(writeOtherModel(app.scratch));
        const QAbstractItemModelTester tester(app.find<QTableView>("disagreements")->model());
        QTRY_VERIFY(!dialog.draft().isBusy());
        QCOMPARE(dialog.draft().problem(), QString());
        QCOMPARE(rowText(*app.find<QTableView>("comparedMetrics")->model(), 2),
                 u"|Accuracy (%)|62.50|12.50|-50.00");
        QTRY_VERIFY(!dialog.findChild<DrawingView*>()->isBusy());
        QVERIFY(!dialog.findChild<DrawingView*>()->image().isNull());

        auto* images = app.find<QTableView>("disagreements");
        QCOMPARE(images->model()->rowCount(), 6); // all but the blue and the grey one, which are blue to both
        QCOMPARE(rowText(*images->model(), 0),
                 u"red40.png|Red thing|Red thing (right)|0.908|accepted|Blue thing (wrong)|0.908|accepted");
        images->selectRow(1);
        app.settle();
        QCOMPARE(app.state.inspector.current().title, u"green36.png");
    }

    void theCommandsCompareToo()
    {
        const Scratch scratch;
        qputenv("XDG_CACHE_HOME", scratch.path().toUtf8());
        writeModel(scratch.path(u"m.safetensors"_s), toyModel());
        const QStringList inputs{
            writeThings(scratch),     u"--model"_s,  scratch.path(u"m.safetensors"_s), u"-o"_s,
            scratch.path(u"t.csv"_s), u"--against"_s};
        QCOMPARE(
            runProgram(QStringList{u"table"_s, u"comparison"_s} + inputs << writeOtherModel(scratch)).status,
            0);
        QVERIFY(readFile(scratch.path(u"t.csv"_s), 1 << 20)
                    .contains("In distribution,accuracy,0.625,0.125,-0.5,"));
        VERIFY_CONTAINS(
            runProgram(QStringList{u"table"_s, u"disagreements"_s} + inputs << inputs[2]).messages,
            u"the same scores");
    }

    void aDescribedClassIsRecognisedAtOnceAndSavedAsANewModel()
    {
        WindowFixture app;
        app.open(u"yellow.png"_s, plantedImage(red | green));
        const QString first = app.state.runner.modelPath();
        app.action(u"Describe a New Class…"_s)->trigger();
        ClassDraft& draft = app.find<ClassDialog>()->draft();
        const QAbstractItemModelTester tester(&draft);
        QTRY_VERIFY(!draft.isBusy());
        const auto* trials = app.find<QListWidget>("classTrials");

        auto* similar = app.find<QComboBox>("similarClass");
        QTest::keyClick(similar, Qt::Key_Down);
        QCOMPARE(similar->currentText(), u"Blue thing");
        QCOMPARE(rowText(draft, Blue), u"Patch color: blue|100");
        VERIFY_CONTAINS(trials->item(0)->text(), u"✕ Taken for");
        draft.setData(draft.index(Blue, ClassDraft::ValueColumn), 0, Qt::EditRole);
        draft.setData(draft.index(Yellow, ClassDraft::ValueColumn), 100, Qt::EditRole);
        VERIFY_CONTAINS(trials->item(0)->text(), u"✓ The new class");

        app.find<QLineEdit>("className")->setText(u"red THING"_s);
        app.find<QPushButton>("classSave")->click();
        VERIFY_CONTAINS(app.find<ClassDialog>()->findChild<Banner*>()->message(), u"already has the class");
        app.find<QLineEdit>("className")->setText(u"Lemon"_s);
        app.find<QPushButton>("classSave")->click();
        app.chooseInDialog(app.scratch.path(u"lemon.safetensors"_s));
        awaitModel(app, app.scratch.path(u"lemon.safetensors"_s));
        VERIFY_CONTAINS(app.text("headline"), u"Lemon");
        QCOMPARE(readModel(first), toyModel());
    }

    void aClassCanStartFromExamples()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        ClassDraft draft(app.state.runner, app.state.inspector);
        draft.startFromExamples({app.scratch.write(u"a.png"_s, plantedImage(red | green)),
                                 app.scratch.write(u"bad.png"_s, "no")});
        QTRY_VERIFY(!draft.isBusy());
        VERIFY_CONTAINS(draft.problem(), u"bad.png: this is not an image");
        const std::vector<ClassDraft::Trial> trials = draft.trials();
        QCOMPARE(trials.size(), 2U);
        QVERIFY(trials[0].predicted == u"Red thing" && trials[1].recognised);
    }

    void aDroppedCheckpointIsImportedAndUsed()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        app.state.open(
            {app.scratch.write(u"theirs.safetensors"_s, serializeSafetensors({.tensors = toyCheckpoint()}))});
        QTRY_VERIFY(app.window.findChild<ImportDialog*>() != nullptr);
        QPushButton* start =
            app.find<ImportDialog>()->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok);
        QVERIFY(!start->isEnabled());
        app.find<QLineEdit>("importDataset")->setText(writeToyDataset(app.scratch));
        app.find<QComboBox>("importPooling")->setCurrentIndex(2);
        app.find<QDoubleSpinBox>("importGamma")->setValue(0);
        start->click();
        awaitModel(app, app.scratch.path(u"theirs-apn.safetensors"_s));
        QCOMPARE(app.state.runner.model()->classes.names.size(), 6U);
        VERIFY_CONTAINS(app.text("headline"), u"Red");
        QVERIFY(app.state.threshold.tau().has_value());
        QCOMPARE(app.state.browse.analysis()->inName, "held-out");
    }

    void theWizardTrainsResumesAndOpensTheHeldOutImages()
    {
        using Status = TrainingSession::Status;
        WindowFixture app;
        app.openPath(writeThings(app.scratch));
        app.action(u"Train on Your Data…"_s)->trigger();
        auto* wizard = app.find<TrainingWizard>();
        const TrainingSession& session = wizard->session();
        const QAbstractButton* next = wizard->button(QWizard::NextButton);
        const auto findings = [wizard] {
            return wizard->currentPage()->findChild<QPlainTextEdit*>()->toPlainText();
        };

        app.find<QLineEdit>("trainDataset")->setText(app.scratch.path(u"things/red_thing"_s));
        QTRY_COMPARE(session.status(), Status::Failed);
        QVERIFY(!next->isEnabled() && findings().contains(u"class folders"));
        app.find<QLineEdit>("trainDataset")->setText(app.scratch.path(u"things"_s));
        QTRY_VERIFY(next->isEnabled());
        VERIFY_CONTAINS(findings(), u"prototypes are discovered");
        app.find<QLineEdit>("trainDataset")->setText(writeOwnDataset(app.scratch));
        QTRY_VERIFY(next->isEnabled());
        VERIFY_CONTAINS(findings(), u"attributes.csv");
        wizard->next();
        app.find<QLineEdit>("trainBackbone")
            ->setText(app.scratch.write(u"backbone.safetensors"_s,
                                        serializeSafetensors({.tensors = colourBackbone()})));
        QTRY_VERIFY(next->isEnabled());

        const QString output = app.scratch.path(u"own.safetensors"_s);
        HeldFile held(app.scratch.path(u"own/magenta/10.jpg"_s));
        wizard->next();
        held.awaitReader();
        wizard->reject();
        held.release();
        QTRY_COMPARE(session.status(), Status::Stopped);
        QVERIFY(wizard->isVisible() && !QFileInfo::exists(output));

        wizard->back();
        QTRY_VERIFY(next->isEnabled());
        VERIFY_CONTAINS(findings(), u"will resume where it stopped");
        app.find<QSpinBox>("trainSeed")->setValue(1);
        QTRY_VERIFY(findings().contains(u"of other data or options"));
        QVERIFY(!next->isEnabled());
        wizard->findChild<QCheckBox*>()->click();
        QVERIFY(next->isEnabled());
        wizard->findChild<QCheckBox*>()->click();
        app.find<QSpinBox>("trainSeed")->setValue(0);
        QTRY_VERIFY(next->isEnabled());
        wizard->next();
        QTRY_COMPARE(session.status(), Status::Done);
        QVERIFY(std::ranges::any_of(
            session.points(), [](const CurvePoint& point) { return point.validationLoss.has_value(); }));
        wizard->button(QWizard::FinishButton)->click();
        awaitModel(app, output);
        QCOMPARE(app.state.openSets.sets().size(), 1U);
        QCOMPARE(app.state.browse.analysis()->all.size(), 15U);
        QCOMPARE(app.state.browse.analysis()->leftOut.all(), 0U);
        VERIFY_CONTAINS(app.state.inspector.current().path, u"own/");
    }
};

APN_TEST(TestModels, QApplication)
#include "test_models.moc"

#include "core/model_files/model_file.h"
#include "core/weights/safetensors.h"
#include "tests/support/fake_hub.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/widgets/common/banner.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/editing/pointing_view.h"
#include "ui/widgets/editing/prototype_dialog.h"
#include "ui/widgets/editing/teach_dialog.h"
#include "ui/widgets/models/import_dialog.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QDialogButtonBox>
#include <QJsonArray>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

void awaitOtherModel(WindowFixture& app, const QString& former)
{
    QTRY_VERIFY2(app.state.runner.modelPath() != former, qPrintable(app.state.tasks.message()));
    app.settle();
}

/// The window, once it has learned red, green and blue from a dropped folder.
struct LearnedWindow
{
    LearnedWindow()
    {
        app.openPath(writeColourFolders(app.scratch, u"colours"_s, {80, 80, 80}));
        offer = app.find<Banner>("offerBanner")->message();
        const QString former = app.state.runner.modelPath();
        app.find<QPushButton>("learnClasses")->click();
        awaitOtherModel(app, former);
    }

    OwnCache cache;
    FakeHub hub{"facebook/dinov2-small"};
    WindowFixture app;
    QString offer;
};

void press(const QDialog& dialog, QDialogButtonBox::StandardButton button)
{
    dialog.findChild<QDialogButtonBox*>(Qt::FindDirectChildrenOnly)->button(button)->click();
}

} // namespace

class TestOwnModels : public QObject
{
    Q_OBJECT

private slots:
    void oneButtonLeadsFromAFolderToItsHeldOutImages()
    {
        const LearnedWindow learned;
        const WindowFixture& app = learned.app;
        VERIFY_CONTAINS(learned.offer, u"knows none of the classes of colours");
        QCOMPARE(app.state.runner.modelPath(), app.scratch.path(u"models/colours.safetensors"_s));
        QCOMPARE(app.listed().size(), 24);
        QCOMPARE(app.state.browse.analysis()->all.reliability().accuracy, 1.0);
        QCOMPARE(app.state.browse.analysis()->leftOut.all(), 0U);
        QVERIFY(!app.find<Banner>("offerBanner")->isVisible());
        QVERIFY(app.state.inspector.current().explanation &&
                !app.state.inspector.current().trueClass.empty());
        QVERIFY(!app.action(u"Describe a New Class…"_s)->isEnabled());
    }

    void editsCanBeUndoneAndAreSavedAsANewModel()
    {
        LearnedWindow learned;
        WindowFixture& app = learned.app;
        const Model before = *app.state.runner.model();
        const QString former = app.state.runner.modelPath();
        app.action(u"Edit Prototypes…"_s)->trigger();
        auto* dialog = app.find<PrototypeDialog>();
        PrototypeDraft& draft = dialog->draft();
        const QAbstractItemModelTester tester(&draft, QAbstractItemModelTester::FailureReportingMode::QtTest);
        QTRY_VERIFY(!draft.isBusy());
        VERIFY_CONTAINS(app.text("editStatus"), u"100.0% (48 of 48)");
        // It found the features that the training left.
        QCOMPARE(QDir(learned.cache.path(u"apnscope/features"_s)).entryList(QDir::Files).size(), 216);
        QVERIFY(!draft.canSave());

        QVERIFY(draft.setData(draft.index(0, PrototypeDraft::NameColumn), u"=sky & <b>"_s, Qt::EditRole));
        QVERIFY(!draft.setData(draft.index(1, PrototypeDraft::NameColumn), u"Green 1"_s, Qt::EditRole));
        VERIFY_CONTAINS(app.text("editStatus"), u"already");
        dialog->select(1);
        dialog->findChild<QAction*>(u"deletePrototype"_s)->trigger();
        QCOMPARE(draft.rowCount() + 1, std::ssize(before.attributeNames));
        dialog->findChild<QAction*>(u"undoEdit"_s)->trigger();
        QCOMPARE(draft.rowCount(), std::ssize(before.attributeNames));
        QVERIFY(!draft.changesScores());

        draft.setMuted({before.classes.traits[0].begin(), before.classes.traits[0].end()}, true);
        QVERIFY(!draft.canSave());
        QTRY_VERIFY(draft.canSave());
        VERIFY_CONTAINS(app.text("editStatus"), u"goes from 100.0% (48 of 48) to");
        dialog->reject();
        app.find<QMessageBox>()->button(QMessageBox::Cancel)->click();
        press(*dialog, QDialogButtonBox::Save);
        awaitOtherModel(app, former);
        const Model& after = *app.state.runner.model();
        QCOMPARE(after.attributeNames.front(), "=sky & <b>");
        QCOMPARE_LT(after.tau().value_or(std::nan("")), before.tau().value_or(std::nan("")));
        QCOMPARE(app.state.threshold.tau(), after.tau());
        QCOMPARE(app.listed().size(), 24);
        QVERIFY(readModel(former) == before);
    }

    void aClickTeachesAndFindsMatches()
    {
        LearnedWindow learned;
        WindowFixture& app = learned.app;
        app.open(u"mine.png"_s, patchImage({.width = 256, .height = 256}, {144, 48, 64, 64}, green));
        app.action(u"Teach an Attribute…"_s)->trigger();
        auto* dialog = app.find<TeachDialog>();
        const LessonDraft& lesson = dialog->lesson();
        QTRY_VERIFY(!lesson.isBusy());
        QVERIFY(!lesson.map());
        auto* view = app.find<PointingView>();
        QTest::mouseClick(view, Qt::LeftButton, {}, view->photoToView().map(QPoint(170, 70)));
        QTRY_VERIFY(!lesson.isBusy());
        const Heatmap map = lesson.map().value_or(Heatmap{Matrix::zeros(1, 1)});
        const Point peak = lesson.shown().crop.toPhoto(map.centreOf(map.peak()));
        QVERIFY(QRectF(144, 48, 64, 64).contains(peak.x, peak.y));
        QCOMPARE(lesson.matches().searched, 25U);
        QVERIFY(std::ranges::all_of(lesson.matches().best, [](const FoundMatch& match) {
            return match.pointing.path.contains(u"/green/");
        }));

        app.find<QListWidget>("bestMatches")->setCurrentRow(0);
        app.find<QPushButton>("lessonConfirm")->click();
        app.find<QListWidget>("doubtfulMatches")->setCurrentRow(0);
        app.find<QPushButton>("lessonReject")->click();
        QTRY_VERIFY(!lesson.isBusy());
        VERIFY_CONTAINS(app.text("lessonHint"), u"(2 so far), and mark about five that lack it (1 so far)");
        press(*dialog, QDialogButtonBox::Ok);
        VERIFY_CONTAINS(app.text("lessonHint"), u"needs a name");
        app.find<QLineEdit>("lessonName")->setText(u"leaf"_s);
        press(*dialog, QDialogButtonBox::Ok);

        auto* editor = app.find<PrototypeDialog>();
        QTRY_VERIFY(editor->draft().canSave());
        const QString former = app.state.runner.modelPath();
        press(*editor, QDialogButtonBox::Save);
        awaitOtherModel(app, former);
        QCOMPARE(app.state.runner.model()->attributeNames.back(), "leaf");
        // The two test images that taught it no longer count.
        QCOMPARE(app.state.browse.analysis()->leftOut.all(), 2U);
    }

    void aModelThatCannotBeRefittedKeepsItsScores()
    {
        WindowFixture app;
        app.openPath(app.scratch.write(u"a.png"_s, plantedImage(red)));
        app.action(u"Edit Prototypes…"_s)->trigger();
        PrototypeDraft& draft = app.find<PrototypeDialog>()->draft();
        QTRY_VERIFY(!draft.isBusy());
        draft.setMuted({Red}, true);
        VERIFY_CONTAINS(app.text("editStatus"), u"would change p(x)");
        QVERIFY(!draft.edited().classes.isMuted(Red));
    }

    void aTablesImageGetsTheTablesVerdictAndAnOfferToImport()
    {
        const OwnCache cache;
        WindowFixture app;
        const QString dataset = writeColourFolders(app.scratch, u"colours"_s, {40, 40, 40});
        app.openPath(app.scratch.write(u"mine.csv"_s,
                                       "path,true_label,pred_label,confidence\ncolours/red/"
                                       "00.png,red,green,0.81\ncolours/green/00.png,green,green,0.9\n"));
        app.state.selection.pick(app.listed().indexOf(u"colours/red/00.png"));
        app.settle();
        QVERIFY(!app.state.inspector.current().photo.isNull() && !app.state.inspector.current().explanation &&
                !app.state.heatmaps.scene());
        QCOMPARE(app.text("headline"), u"Green"_s);
        VERIFY_CONTAINS(app.text("reason"), u"0.810, as mine has it");
        QCOMPARE(app.text("classes"), u"✕ Wrong: it is Red."_s);
        app.state.threshold.setTau(0.85);
        VERIFY_CONTAINS(app.text("verdict"), u"Below τ");
        QVERIFY(!app.action(u"Explanation…"_s)->isEnabled());

        const QString former = app.state.runner.modelPath();
        app.find<QPushButton>("importClassifier")->click();
        QTRY_VERIFY(app.window.findChild<ImportDialog*>());
        app.find<QLineEdit>("importCheckpoint")
            ->setText(
                app.scratch.write(u"net.safetensors"_s, serializeSafetensors({.tensors = toyClassifier()})));
        app.find<QLineEdit>("importDataset")->setText(dataset);
        press(*app.find<ImportDialog>(), QDialogButtonBox::Ok);
        QTRY_VERIFY(app.window.findChild<QMessageBox*>() && !app.state.tasks.isRunning());
        const QList<QAbstractButton*> answers = app.find<QMessageBox>()->buttons();
        (*std::ranges::find(answers, u"&None Did"_s, &QAbstractButton::text))->click();
        awaitOtherModel(app, former);
        QCOMPARE(app.listed().size(), 12);
        QVERIFY(app.state.inspector.current().explanation);
        raisePanel(app.find<QLabel>("whySummary")->parentWidget());
        QTRY_VERIFY(app.text("aboutClassMap").contains(u"It is exact"));
        QVERIFY(!app.find<QLabel>("whyPicture")->pixmap().isNull());
    }

    void theCommandsWorkForEveryKindOfModel()
    {
        const OwnCache scratch;
        writeColourFolders(scratch, u"own/train"_s, {20, 20, 20});
        writeColourFolders(scratch, u"own/val"_s, {16, 16, 16}, 20);
        const auto succeeds = [&](QString line) {
            const ProgramResult result = runProgram(line.replace(u'@', scratch.path() + u'/').split(u' '));
            return result.status == 0
                       ? result.output
                       : throw std::runtime_error((line + u": " + result.messages).toStdString());
        };
        scratch.write(u"net.safetensors"_s, serializeSafetensors({.tensors = toyClassifier()}));
        scratch.write(u"points.csv"_s,
                      "name,path,x,y\nspot,own/train/red/00.png,20,20\nspot,own/train/blue/00.png,,\n");
        succeeds(u"train @own --backbone @net.safetensors -o @found.safetensors"_s);
        succeeds(
            u"import @net.safetensors --dataset @own -o @imported.safetensors --mean 0.485,0.456,0.406 --size 192"_s);
        succeeds(u"import core/importing/networks/linear.onnx --dataset @own -o @onnx.safetensors"_s);
        for (const QString& kind : {u"found"_s, u"imported"_s, u"onnx"_s}) {
            VERIFY_CONTAINS(
                succeeds(u"teach @points.csv --model @%1.safetensors -o @taught.safetensors"_s.arg(kind)),
                u"τ = ");
            const QString model = u" --model @taught.safetensors"_s;
            const QJsonObject line =
                ProgramResult{.output = succeeds(
                                  u"explain @own/val/green/21.png --json --why --maps --deletion"_s + model)}
                    .objects()
                    .value(0);
            QCOMPARE(line["attributes"][0]["of_class"].toString(), u"green"_s);
            QCOMPARE(line.contains(u"class_map"), kind != u"found");
            QCOMPARE_GT(line["why"]["logit_difference"].toDouble(), 0);
            QCOMPARE_GT(line["deletion"]["gap"].toDouble(), 0);
            const QString run = u" @%1.apnrun"_s.arg(kind);
            succeeds(u"score @own -o"_s + run + model);
            QCOMPARE(ProgramResult{.output = succeeds(u"evaluate --json --resamples=0"_s + run)}
                         .objects()
                         .value(0)["n"]
                         .toInt(),
                     kind == u"found" ? 48 : 24);
            succeeds(u"figure explanation @own/val/red/21.png --patches -o @figure.pdf"_s +
                     (kind == u"found" ? u""_s : u" --class-map"_s) + model);
            succeeds(u"table prototypes -o @audit.csv"_s + run + model);
            VERIFY_CONTAINS(QString::fromUtf8(bytesOf(scratch.path(u"audit.csv"_s))), u"spot");
            succeeds(u"report -o @%1-report"_s.arg(kind) + run + model);
        }
        succeeds(
            u"table comparison @own --model @found.safetensors --against @onnx.safetensors -o @comparison.csv"_s);
        VERIFY_CONTAINS(runProgram({u"figure"_s, u"explanation"_s, scratch.path(u"own/val/red/21.png"_s),
                                    u"--class-map"_s, u"-o"_s, scratch.path(u"no.pdf"_s), u"--model"_s,
                                    scratch.path(u"found.safetensors"_s)})
                            .messages,
                        u"only an imported classifier has");
    }
};

APN_TEST(TestOwnModels, QApplication)
#include "test_own_models.moc"

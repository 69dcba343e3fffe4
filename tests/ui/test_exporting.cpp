#include "core/files/file_io.h"
#include "core/model_files/model_file.h"
#include "tests/support/held_file.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/window_fixture.h"
#include "ui/drawing/photo.h"
#include "ui/exporting/export_options.h"
#include "ui/widgets/common/banner.h"
#include "ui/widgets/common/drawing_view.h"
#include "ui/widgets/export/export_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QLineEdit>
#include <QMimeData>
#include <QProcess>
#include <QPushButton>
#include <QRegularExpression>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// The export dialog that a menu entry opens. It closes when this ends.
struct OpenExport
{
    OpenExport(WindowFixture& fixture, const QString& entry)
        : app(&fixture)
    {
        app->action(entry)->trigger();
        dialog.reset(app->find<ExportDialog>());
        settle();
    }

    void settle() const
    {
        const auto* preview = dialog->findChild<DrawingView*>();
        QTRY_VERIFY(!dialog->draft().isBusy() && (preview == nullptr || !preview->isBusy()) &&
                    !app->state.exports.isWorking());
    }

    void click(const char* button) const
    {
        app->find<QPushButton>(button)->click();
        settle();
    }

    QString message() const { return app->find<Banner>("exportMessage")->message(); }

    void type(const char* option, const QString& text) const
    {
        app->find<QLineEdit>(option)->setText(text);
        settle();
    }

    /// Returns the path.
    QString save(const QString& name) const
    {
        auto* format = app->find<QComboBox>("exportFormat");
        format->setCurrentIndex(format->findData(QFileInfo(name).suffix()));
        click("exportSave");
        app->chooseInDialog(app->scratch.path(name));
        settle();
        return app->scratch.path(name);
    }

    WindowFixture* app;
    std::unique_ptr<ExportDialog> dialog;
};

/// The toy model's prototypes beside logits of its own, which always favour the second class.
class OwnLogits final : public Classifier
{
public:
    explicit OwnLogits(std::shared_ptr<const Model> source)
        : Classifier(source)
        , m_prototypes(openClassifier(std::move(source)))
    {
    }

    static std::unique_ptr<Classifier> open(std::shared_ptr<const Model> source, const Device& /*device*/,
                                            const Job& /*job*/)
    {
        return std::make_unique<OwnLogits>(std::move(source));
    }

    std::string architecture() const override { return "Own logits"; }
    Capabilities capabilities() const override { return {}; }

    std::vector<ClassifierOutput> run(std::span<const RgbImage> crops, Detail detail) override
    {
        std::vector<ClassifierOutput> outputs = m_prototypes->run(crops, detail);
        for (ClassifierOutput& output : outputs) {
            output.logits = {0, 9, 0};
            output.classMaps = {};
        }
        return outputs;
    }

private:
    std::unique_ptr<Classifier> m_prototypes;
};

/// Runs the clipboard's command in a shell.
int runClipboard()
{
    const QString line = QGuiApplication::clipboard()->text();
    return QProcess::execute(u"sh"_s, {u"-c"_s, u"apnscope() { \"$0\" \"$@\"; }; " + line, programPath()});
}

void openBoth(WindowFixture& app)
{
    app.openPath(writeThings(app.scratch, u"it's $things"_s));
    app.openPath(writeWalls(app.scratch));
}

/// Has the window write its workspace now.
QString saveWorkspace(WindowFixture& app)
{
    const QString path = app.scratch.path(u"w.apnspace"_s);
    app.state.tasks.tell({});
    app.state.keeper.saveAs(path);
    return QTest::qWaitFor([&] { return !app.state.tasks.message().isEmpty(); }) ? path : QString();
}

} // namespace

class TestExporting : public QObject
{
    Q_OBJECT

    Scratch m_cache;

private slots:
    void initTestCase()
    {
        qputenv("XDG_CACHE_HOME", m_cache.path().toUtf8());
        // None of this may reach a figure.
        QApplication::setPalette(QPalette(QColor(40, 40, 40)));
        QApplication::setFont(QFont(u"Ubuntu"_s, 11, QFont::Bold, true));
        QLocale::setDefault(QLocale::German);
    }

    void theWindowAndItsCommandGiveTheSameFile_data()
    {
        QTest::addColumn<QString>("entry");
        QTest::addColumn<QString>("file");
        for (const char* entry : {"Explanation…", "Gallery…", "Reliability Diagram…",
                                  "Distributions of Confidence…", "Curves…"}) {
            QTest::newRow(entry) << QString::fromUtf8(entry) << u"f.png"_s;
        }
        QTest::newRow("metrics") << u"Table of Metrics…"_s << u"t.tex"_s;
        QTest::newRow("attributes") << u"Table of Attributes…"_s << u"t.md"_s;
    }

    void theWindowAndItsCommandGiveTheSameFile()
    {
        QFETCH(const QString, entry);
        QFETCH(const QString, file);
        WindowFixture app;
        openBoth(app);
        app.state.threshold.setTau(0.75);
        app.state.browse.setBinning({.count = 7, .equalCount = true});
        app.state.browse.setFilter({.confidence = {.low = 0.55}, .name = "e"});
        app.state.heatmaps.setStyle({.opacity = 0.7, .colours = ColourMap::Magma});
        app.state.heatmaps.selectAttribute(Awkward);
        app.settle();
        app.state.selection.pick(1);
        app.state.selection.pick(3, Selection::Mode::Toggle);
        app.settle();

        const OpenExport exporting(app, entry);
        if (file == u"f.png") {
            exporting.type("title", u"-it's \"$HOME\" & <b>"_s);
        }
        const QString path = exporting.save(file);
        const QByteArray ofWindow = bytesOf(path);
        QFile::remove(path);
        exporting.click("exportCommand");
        QCOMPARE(runClipboard(), 0);
        QVERIFY(bytesOf(path) == ofWindow);
    }

    void storedScoresAndTagsReachTheCommandToo()
    {
        WindowFixture app;
        app.openPath(writeThings(app.scratch));
        app.state.selection.pick(0);
        app.state.selection.pick(2, Selection::Mode::Extend);
        app.toggleTag(u"keep"_s);
        app.state.browse.setFilter({.tag = "keep"});
        app.settle();
        saveWorkspace(app);
        const OpenExport exporting(app, u"Distributions of Confidence…"_s);
        const QString path = exporting.save(u"f.csv"_s);
        const QByteArray ofWindow = bytesOf(path);
        QCOMPARE(ofWindow.count("\nthings,"), 3);
        QCOMPARE(ofWindow.count("\nOOD: walls (stored),"), 10);
        QFile::remove(path);
        exporting.click("exportCommand");
        QCOMPARE(runClipboard(), 0);
        QCOMPARE(bytesOf(path), ofWindow);
    }

    void thePreviewFollowsTheOptionsAndABadValueBarsSaving()
    {
        WindowFixture app;
        app.open(u"red.png"_s, plantedImage(red));
        const OpenExport exporting(app, u"Reliability Diagram…"_s);
        const auto* preview = exporting.dialog->findChild<DrawingView*>();
        const QImage first = preview->image();
        QCOMPARE(first.pixel(0, 0), qRgb(255, 255, 255));
        exporting.type("series-name", u"Ours"_s);
        QVERIFY(preview->image() != first);
        app.find<QComboBox>("width")->setCurrentText(u"4in"_s);
        exporting.type("height", u"2in"_s);
        VERIFY_CLOSE(preview->image().width(), 2 * preview->image().height(), 1);

        exporting.type("x-range", u"0.9:0.1"_s);
        VERIFY_CONTAINS(exporting.message(), u"not a rising range");
        QVERIFY(!app.find<QPushButton>("exportSave")->isEnabled());
        exporting.type("x-range", {});
        exporting.click("exportCopy");
        const QMimeData& copied = *QGuiApplication::clipboard()->mimeData();
        QCOMPARE(copied.imageData().value<QImage>().size(), QSize(1200, 600));
        QVERIFY(copied.data(u"image/svg+xml"_s).contains(">Ours (ECE") &&
                copied.data(u"application/pdf"_s).startsWith("%PDF"));

        exporting.save(u"f.pdf"_s);
        QCOMPARE(app.state.exports.specFor(ExportKind::Cdf).page.width, u"4in");
    }

    void aPastedImageIsExportedButHasNoCommand()
    {
        WindowFixture app;
        app.settle();
        app.state.inspector.openPixels(toQImage(plantedImage(green)));
        app.settle();
        const OpenExport exporting(app, u"Explanation…"_s);
        QVERIFY(bytesOf(exporting.save(u"f.svg"_s)).contains("(a) Green"));
        QVERIFY(app.state.exports.figures().empty());
        exporting.click("exportCommand");
        VERIFY_CONTAINS(exporting.message(), u"A pasted image has no file");
    }

    void figuresAreRemadeAfterTauOrTheModelChanges()
    {
        WindowFixture app;
        openBoth(app);
        const QString cdf = OpenExport(app, u"Distributions of Confidence…"_s).save(u"cdf.svg"_s);
        const QString accuracy = OpenExport(app, u"Table of Accuracy…"_s).save(u"accuracy.md"_s);
        QVERIFY(bytesOf(cdf).contains("τ = 0.700") && bytesOf(accuracy).contains(" 62.50 |\n"));

        app.state.threshold.setTau(0.8);
        app.action(u"Remembered Figures…"_s)->trigger();
        app.find<QPushButton>("figureRemake")->click();
        app.settle();
        VERIFY_CONTAINS(app.state.tasks.message(), u"Remade 2 of 2");
        QVERIFY(bytesOf(cdf).contains("τ = 0.800"));

        const QString state = saveWorkspace(app);
        QCOMPARE(readWorkspace(state).figures, app.state.exports.figures());
        QFile::remove(cdf);
        QCOMPARE(runProgram({u"remake"_s, state}).status, 0);
        QVERIFY(bytesOf(cdf).contains("τ = 0.800"));

        // With this γ, every image is taken for the unseen class.
        Model other = toyModel();
        other.classes.gamma = 1;
        other.calibration = ThresholdData{.tau = 0.6};
        writeModel(app.scratch.path(u"other.safetensors"_s), other);
        const ProgramResult remade =
            runProgram({u"remake"_s, state, u"--model"_s, app.scratch.path(u"other.safetensors"_s)});
        VERIFY_CONTAINS(remade.messages, u"chosen for another model");
        QVERIFY(bytesOf(cdf).contains("τ = 0.600") && bytesOf(accuracy).contains(" 12.50 |\n"));

        QDir(app.scratch.path(u"walls"_s)).removeRecursively();
        const ProgramResult failed = runProgram({u"remake"_s, state});
        QCOMPARE(failed.status, 1);
        VERIFY_CONTAINS(failed.messages, u"cdf.svg was not remade");
        QVERIFY(bytesOf(cdf).contains("τ = 0.600"));
    }

    void figuresKeepTheirModelAndTauInANewWorkspace()
    {
        const Scratch home;
        const QString figure = home.path(u"f.svg"_s);
        {
            WindowFixture app(toyModel(), &home);
            app.settle();
            app.state.threshold.setTau(0.8);
            app.state.exports.remember(app.state.exports.specFor(ExportKind::Cdf), figure);
            app.openPath(home.write(u"theirs.csv"_s, "confidence\n0.3\n"));
            app.state.exports.remakeAll();
            app.settle();
            QVERIFY(bytesOf(figure).contains("τ = 0.800") && QFile::remove(figure));
        }
        const QSettings settings(home.path(u"settings.ini"_s), QSettings::IniFormat);
        const StartingPoint start = startingPoint({home.path()}, {}, settings, home.path(u"last.apnspace"_s));
        QVERIFY(start.saved.model.isEmpty());
        writeWorkspace(start.path, start.saved);
        QCOMPARE(runProgram({u"remake"_s, start.path}).status, 0);
        QVERIFY(bytesOf(figure).contains("τ = 0.800") && bytesOf(figure).contains("held-out (stored) (n"));
        QVERIFY(bytesOf(figure).contains("OOD: walls"));
    }

    void aFigureIsNotRemadeFromUnfinishedScores()
    {
        WindowFixture app;
        app.settle();
        const QString dataset = writeToyDataset(app.scratch);
        HeldFile held(toyImage(app.scratch, u"002.Green/10.jpg"_s));
        app.state.open({dataset});
        held.awaitReader();
        app.state.openSets.pause(app.state.openSets.sets().front().id());
        held.release();
        app.settle();
        const QString figure = app.scratch.write(u"f.svg"_s, "old");
        app.state.exports.remember(app.state.exports.specFor(ExportKind::Cdf), figure);
        app.state.exports.remakeAll();
        app.settle();
        VERIFY_CONTAINS(app.state.tasks.message(), u"its scoring has not finished");
        QCOMPARE(bytesOf(figure), "old");
    }

    void theWindowWritesAReport()
    {
        WindowFixture app;
        openBoth(app);
        app.state.exports.writeReport(app.scratch.path(u"report"_s));
        app.settle();
        QVERIFY(!app.state.tasks.isProblem());
        QVERIFY(bytesOf(app.scratch.path(u"report/ood.tex"_s)).contains("it's \\$things & walls & 3 & "));

        const QString own = app.scratch.write(u"paper/report.tex"_s, "mine");
        app.state.exports.writeReport(app.scratch.path(u"paper"_s));
        app.settle();
        VERIFY_CONTAINS(app.state.tasks.message(), u"not from an earlier report");
        QCOMPARE(bytesOf(own), "mine");
    }

    void everyOptionSurvivesTheWorkspace()
    {
        const Scratch scratch;
        SavedFigure figure{.output = scratch.path(u"f.pdf"_s),
                           .spec = {.kind = ExportKind::Roc, .inputs = {scratch.path()}}};
        for (const ExportOption& option : exportOptions()) {
            const QStringList candidates =
                option.isPath()
                    ? QStringList{scratch.path()}
                    : option.valueName.split(u'|') +
                          u"0.25 5 77 0.25:0.5 2in name energy path=a 1,2,3 1,2,3,4"_s.split(u' ');
            for (qsizetype index = 0; index < candidates.size() && option.isDefaultIn(figure.spec); ++index) {
                errorOf([&] { option.set(figure.spec, candidates[index]); });
            }
            QVERIFY2(!option.isDefaultIn(figure.spec), qPrintable(option.name));
        }
        writeWorkspace(scratch.path(u"w.apnspace"_s), {.figures = {figure}});
        QCOMPARE(readWorkspace(scratch.path(u"w.apnspace"_s)).figures, std::vector{figure});
    }

    void aWorkspaceOfVersion1OpensWhole()
    {
        const SavedWorkspace saved = readWorkspace(u"formats/version-1.apnspace"_s);
        QCOMPARE(saved.filter, (Filter{.confidence = {.low = 0.6},
                                       .verdict = VerdictChoice::Accepted,
                                       .outcome = OutcomeChoice::Right,
                                       .split = SplitChoice::Test,
                                       .tag = "keep"}));
        QCOMPARE(saved.sorting, (Sorting{.key = SortKey::TopAttribute, .descending = false}));
        QCOMPARE(saved.binning, (Binning{.count = 7, .equalCount = true}));
        QCOMPARE(saved.threshold.tau, 0.65);
        QVERIFY(saved.sets.at(0).ood == true && !saved.sets.at(0).rescore && saved.tableView &&
                saved.figures.empty());
        QVERIFY(saved.tags.at(saved.sets.at(0).path).at("a.jpg").contains("keep"));
    }

    void aClassifierWithoutAttributesIsInspectedBrowsedAndExported()
    {
        WindowFixture app(toyModel(), nullptr, {}, WindowFixture::Start::ForTests, OwnLogits::open);
        app.openPath(writeThings(app.scratch));
        app.openPath(app.scratch.path(u"things/red_thing/red40.png"_s));
        VERIFY_CONTAINS(app.text("headline"), u"Green thing");
        QCOMPARE(app.state.browse.analysis()->all.reliability().accuracy, 2.0 / 8);
        QVERIFY(!app.action(u"Describe a New Class…"_s)->isEnabled());
        QVERIFY(!app.action(u"Table of Contributions…"_s)->isEnabled());
        QVERIFY(!app.find<QPushButton>("whatIfMute")->isEnabled());
        const QString svg = QString::fromUtf8(bytesOf(OpenExport(app, u"Explanation…"_s).save(u"a.svg"_s)));
        VERIFY_CONTAINS(svg.split(QRegularExpression(u"(\\s|<[^>]*>)+"_s)).join(u' '), u"Green thing");
    }
};

APN_TEST(TestExporting, QApplication)
#include "test_exporting.moc"

// Takes a picture of every screen, with the default model on the samples. docs/images/remake.sh calls it.
//
//   screenshots FOLDER [dark] [tutorial]

#include "core/images/process.h"
#include "core/model_files/model_file.h"
#include "tests/support/window_fixture.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/export/export_dialog.h"
#include "ui/widgets/models/class_dialog.h"
#include "ui/widgets/models/training_wizard.h"
#include "ui/widgets/window/dock_layout.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QLineEdit>
#include <QPainter>
#include <QTabWidget>
#include <QTest>

#include <iostream>
#include <random>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace {

/// Cuts of a sample, from nearly whole to a detail, some mirrored and some blurred. Research photographs may
/// not be shown.
void writeCuts(const Scratch& scratch, const QString& sample, const QString& folder, int count)
{
    const QImage whole(u":/samples/%1.jpg"_s.arg(sample));
    std::mt19937 random(count);
    const auto share = [&] { return static_cast<double>(random() % 1000) / 1000; };
    for (int index = 0; index < count; ++index) {
        const QSize size = whole.size() * (0.35 + (0.65 * share()));
        const QSize room = whole.size() - size;
        QImage cut =
            whole.copy({QPoint(qRound(room.width() * share()), qRound(room.height() * share())), size});
        if (index % 2 == 1) {
            cut.flip(Qt::Horizontal);
        }
        if (index % 5 == 4) {
            cut = cut.scaledToWidth(24 + index, Qt::SmoothTransformation)
                      .scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        }
        scratch.write(u"%1/%2-%3.jpg"_s.arg(folder, sample).arg(index), toRgbImage(cut));
    }
}

/// Class folders of the birds, with the default model's attributes for
/// them, and a folder of other things.
void writeDatasets(const Scratch& scratch, const Model& model)
{
    const std::map<QString, std::string> birds{{u"red-winged-blackbird"_s, "010.Red_winged_Blackbird"},
                                               {u"mallard"_s, "087.Mallard"},
                                               {u"white-pelican"_s, "101.White_Pelican"},
                                               {u"american-goldfinch"_s, "047.American_Goldfinch"},
                                               {u"laysan-albatross"_s, "002.Laysan_Albatross"}};
    std::string table = "class";
    for (const std::string& attribute : model.attributeNames) {
        table += ",\"" + attribute + '"';
    }
    for (const auto& [sample, name] : birds) {
        writeCuts(scratch, sample, u"birds/" + QString::fromStdString(name), 20);
        const auto& traits = model.classes.traits.at(std::ranges::find(model.classes.names, name) -
                                                     model.classes.names.begin());
        table += '\n' + name;
        for (int attribute = 0; attribute < std::ssize(model.attributeNames); ++attribute) {
            table += std::ranges::count(traits, attribute) > 0 ? ",1" : ",0";
        }
    }
    scratch.write(u"birds/attributes.csv"_s, QByteArray::fromStdString(table));
    for (const QString& sample : {u"cat"_s, u"coffee"_s, u"rocket"_s}) {
        writeCuts(scratch, sample, u"others/" + sample, 4);
    }
}

void await(const std::function<bool()>& done)
{
    if (!QTest::qWaitFor(done, 300s)) {
        throw std::runtime_error("a screen did not come");
    }
}

struct Tour
{
    void take(const QString& name, QWidget* widget = nullptr)
    {
        for (int round = 0; round < 2; ++round) {
            QTest::qWait(250ms); // panels compute once they are painted
            app.settle();
        }
        if (!(widget != nullptr ? widget : &app.window)->grab().save(u"%1/%2.png"_s.arg(folder, name))) {
            throw std::runtime_error("a picture cannot be written");
        }
    }

    void takeDock(const char* dock, const QString& name)
    {
        raisePanel(app.find<QDockWidget>(dock)->widget());
        take(name);
    }

    void takeDialog(const QString& name)
    {
        auto* dialog = app.find<QDialog>();
        const auto* exporting = qobject_cast<ExportDialog*>(dialog);
        await([&] { return exporting == nullptr || !exporting->draft().isBusy(); });
        take(name, dialog);
        delete dialog;
    }

    void inspect()
    {
        app.state.open(QStringList());
        app.action(u"Reset Layout"_s)->trigger(); // for the size that the window has now
        take(u"window"_s);
        takeDock("why", u"why"_s);
        raisePanel(app.find<QDockWidget>("whatIf")->widget());
        for (QAction* action : app.find<QDockWidget>("whatIf")->widget()->actions()) {
            if (action->text().contains(u"Peak") || action->text().contains(u"Deletion")) {
                action->trigger();
            }
        }
        take(u"what-if"_s);
        app.state.whatIf.reset();
        app.action(u"Reset Layout"_s)->trigger();
        for (const auto& [entry, name] : {std::pair{u"Explanation…"_s, u"export-dialog"_s},
                                          {u"Model Cards…"_s, u"cards"_s},
                                          {u"Import a Classifier…"_s, u"import"_s},
                                          {u"Remembered Figures…"_s, u"figures"_s},
                                          {u"Keys"_s, u"keys"_s},
                                          {u"About APN Scope"_s, u"about"_s}}) {
            app.action(entry)->trigger();
            takeDialog(name);
        }
        app.action(u"Describe a New Class…"_s)->trigger();
        app.find<QLineEdit>("className")->setText(u"Marsh blackbird"_s);
        ClassDraft& draft = app.find<ClassDialog>()->draft();
        draft.startFromExamples(
            {app.scratch.path(u"birds/010.Red_winged_Blackbird/red-winged-blackbird-0.jpg"_s),
             app.scratch.path(u"birds/010.Red_winged_Blackbird/red-winged-blackbird-1.jpg"_s)});
        await([&] { return !draft.isBusy(); });
        takeDialog(u"new-class"_s);
        app.action(u"Candidates and γ…"_s)->trigger();
        takeDialog(u"candidates"_s);
        app.find<DockLayout>()->setActivity(Activity::Export);
        await([&] { return !app.find<ExportEditor>()->draft().isBusy(); });
        take(u"export"_s);
        app.find<DockLayout>()->setActivity(Activity::Inspect);
        for (const QString& sample : {u"cat"_s, u"hummingbird"_s, u"toucan"_s}) {
            app.openPath(u":/samples/%1.jpg"_s.arg(sample));
            take(sample);
        }
    }

    /// The steps of docs/tutorial.md.
    void tutorial()
    {
        app.openPath(u":/samples/hummingbird.jpg"_s);
        app.state.heatmaps.selectAttribute(
            app.state.heatmaps.scene().value_or(HeatmapScene()).top.at(2).attribute);
        take(u"tutorial-heatmap"_s);
        app.state.heatmaps.selectAttribute(std::nullopt);
        app.openPath(u":/samples/cat.jpg"_s);
        app.state.threshold.setTau(0.7);
        take(u"tutorial-tau"_s);
        app.state.threshold.resetTau();
        for (
            const QString& path :
            u"birds/red-winged-blackbird/red-winged-blackbird birds/mallard/mallard birds/white-pelican/white-pelican birds/laysan-albatross/laysan-albatross birds/american-goldfinch/american-goldfinch others/cat others/coffee others/rocket"_s
                .split(u' ')) {
            app.scratch.write(u"tutorial/%1.jpg"_s.arg(path),
                              bytesOf(u":/samples/%1.jpg"_s.arg(path.section(u'/', -1))));
        }
        app.openPath(app.scratch.path(u"tutorial/birds"_s));
        app.openPath(app.scratch.path(u"tutorial/others"_s));
        app.state.openSets.setOod(app.state.openSets.sets().back().id(), true);
        take(u"tutorial-browse"_s);
        app.state.selection.pick(app.listed().indexOf(u"mallard/mallard.jpg"_s));
        takeDock("why", u"tutorial-why"_s);
    }

    void browse()
    {
        app.state.open({app.scratch.path(u"birds"_s), app.scratch.path(u"others"_s)});
        await([&] { return !app.state.openSets.isBusy(); }); // for longer than settle() would
        app.settle();
        app.state.tasks.tell({});
        app.state.selection.pick(app.listed().indexOf(QRegularExpression(u".*blackbird.*"_s)));
        take(u"browser"_s);
        for (const char* dock : {"scores", "prototypes", "curves", "metrics", "classes"}) {
            takeDock(dock, QString::fromLatin1(dock));
        }
        app.state.find.askLikeInspected();
        take(u"find"_s);
        for (const QString& question : u"Duplicates,Wrong Labels,Weak Spots,Confusion,Map"_s.split(u',')) {
            app.action(question)->trigger();
            take(u"find-" + question.toLower().replace(u' ', u'-'));
        }
        app.find<DockLayout>()->setActivity(Activity::Browse);
        app.find<QDockWidget>("browser")->raise();
        app.action(u"Filters"_s)->trigger();
        app.action(u"Table"_s)->trigger();
        app.find<QLineEdit>("nameSearch")->setText(u"nothing"_s);
        take(u"empty"_s);
        app.action(u"Clear the Filter"_s)->trigger();
        take(u"table"_s);
        app.action(u"Table of Metrics…"_s)->trigger();
        takeDialog(u"export-table"_s);
    }

    void trainAndCompare()
    {
        app.action(u"Train on Your Data…"_s)->trigger();
        auto* wizard = app.find<TrainingWizard>();
        app.find<QLineEdit>("trainDataset")->setText(u"birds"_s);
        for (const QString& page : {u"training-data"_s, u"training-recipe"_s}) {
            await([&] { return wizard->button(QWizard::NextButton)->isEnabled(); });
            take(page, wizard);
            wizard->next();
        }
        await([&] { return wizard->session().status() == TrainingSession::Status::Done; });
        takeDialog(u"training"_s);
        auto* dialog = app.compareWith(app.scratch.path(u"birds.safetensors"_s));
        await([&] { return !dialog->draft().isBusy(); });
        take(u"comparison-metrics"_s, dialog);
        dialog->findChild<QTabWidget*>()->setCurrentIndex(1);
        dialog->findChild<QComboBox*>()->setCurrentIndex(1);
        takeDialog(u"comparison"_s);
    }

    QString folder;
    WindowFixture app{readModel(defaultModelPath())};
};

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    const QApplication application(argc, argv);
    QApplication::setApplicationVersion(QStringLiteral(APN_VERSION));
    try {
        Tour tour{.folder = QFileInfo(QApplication::arguments().value(1)).absoluteFilePath()};
        tour.app.action(QApplication::arguments().contains(u"dark") ? u"Dark"_s : u"Light"_s)->trigger();
        QDir::setCurrent(tour.app.scratch.path());
        writeDatasets(tour.app.scratch, readModel(defaultModelPath()));
        tour.app.state.open({defaultModelPath()});
        await([&] { return tour.app.state.runner.modelPath() == defaultModelPath(); });
        if (QApplication::arguments().contains(u"tutorial")) {
            tour.tutorial();
            return 0;
        }
        tour.inspect();
        tour.browse();
        tour.trainAndCompare();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}

// Times each search through the real window and through its command, on a generated run of ROWS rows.
// docs/performance.md has the command and the figures.

#include "core/images/process.h"
#include "core/model_files/model_file.h"
#include "tests/support/generated_run.h"
#include "tests/support/program.h"
#include "tests/support/window_fixture.h"
#include "ui/state/browse/selection_commands.h"
#include "ui/widgets/finding/map_view.h"

#include <QApplication>
#include <QProcess>
#include <QTest>

#include <iostream>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

void await(const AppState& state)
{
    do {
        QTest::qWait(1);
    } while (!state.browse.isSettled() || state.openSets.isBusy() || state.find.isBusy());
    if (!state.find.status().isEmpty() && !state.find.example().photo.isNull()) {
        throw std::runtime_error(state.find.status().toStdString());
    }
}

void timeMap(WindowFixture& app)
{
    auto* map = app.find<MapView>();
    timeSteps("Map: zoom, a frame", 40,
              [&](int index) { QTest::keyClick(map, index % 8 < 4 ? Qt::Key_Plus : Qt::Key_Minus); });
    timeSteps("Map: hover, a frame", 40,
              [&](int index) { QTest::mouseMove(map, map->rect().center() + QPoint(index, index)); });
    timeSteps("Map: another colouring", 4, [&](int index) {
        app.state.find.setMapColour(static_cast<MapColour>((index + 1) % 4));
        await(app.state);
    });
    timeSteps("Map: lasso around all", 1, [&](int) {
        QTest::keyClick(map, Qt::Key_Return);
        await(app.state);
    });
}

void timeWindow(WindowFixture& app, const QString& run)
{
    AppState& state = app.state;
    const auto timeOnce = [&](const char* what, const auto& step) {
        app.settle(); // the last step's image is still being explained
        timeSteps(what, 1, [&](int) {
            step();
            await(state);
        });
    };
    timeOnce("Open", [&] { state.open({run}); });
    timeOnce("Similar: the first", [&] { state.find.askLikeInspected(); });
    app.settle();
    const Embedded embedded = state.find.cache()->embedded(state.browse.input(), {});
    const Query query = queryOf(state.browse.input(), state.browse.listing().at(0)).value_or(Query());
    timeSteps("Similar: the search alone", 9,
              [&](int) { lookAlikes(embedded, query, 10, [](const RankedRow&) { return true; }); });
    timeSteps("Similar: a later one, until it is listed", 1, [&](int) {
        state.find.askLikeInspected();
        while (!state.find.finding().lead || state.browse.listing().shortlist != state.browse.shortlist()) {
            QTest::qWait(1);
        }
    });
    timeOnce("Similar: a region",
             [&] { state.find.askLikeInspected(PhotoRegion{.width = 100, .height = 100}); });
    timeOnce("Duplicates", [&] { state.find.ask(Question::Duplicates); });
    timeOnce("Wrong labels", [&] { state.find.ask(Question::Suspects); });
    timeSteps("Relabel, until the plots have it", 5, [&](int) {
        app.action(u"Relabel as Suggested"_s)->trigger();
        await(state);
    });
    timeOnce("Weak spots", [&] { state.find.ask(Question::WeakSpots); });
    timeOnce("Confusion", [&] { state.find.ask(Question::Confusion); });
    timeOnce("Confusion: a cell", [&] { state.find.chooseRow(0); });
    timeOnce("Map", [&] { state.find.ask(Question::Map); });
    app.settle();
    timeMap(app);
    printPeakMemory();
}

void timeCommands(const Scratch& scratch, const QString& run, const QString& image)
{
    for (const QStringList& arguments : {QStringList{u"similar"_s, image, run, u"--json"_s},
                                         {u"duplicates"_s, run, u"--json"_s},
                                         {u"suspects"_s, run, u"--json"_s},
                                         {u"weak-spots"_s, run, u"--json"_s},
                                         {u"confusion"_s, run, u"--json"_s},
                                         {u"map"_s, run, u"--json"_s},
                                         {u"export"_s, run, u"-o"_s, scratch.path(u"arrays.npz"_s)}}) {
        timeSteps(qPrintable(u"apnscope " + arguments.front()), 1, [&](int) {
            QProcess program;
            program.setStandardOutputFile(scratch.path(u"output"_s));
            program.start(programPath(), arguments);
            if (!program.waitForFinished(-1) || program.exitCode() != 0) {
                throw std::runtime_error(program.readAllStandardError().toStdString());
            }
        });
    }
}

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    const QApplication application(argc, argv);
    try {
        const QStringList arguments = QApplication::arguments();
        const Model model = readModel(defaultModelPath());
        const Scratch scratch;
        const QString run = generateRun(scratch, model, std::max(1000U, arguments.value(1).toUInt()), true);
        if (arguments.value(2) != u"commands") {
            WindowFixture app(model);
            timeWindow(app, run);
        }
        if (arguments.value(2) != u"window") {
            timeCommands(scratch, run,
                         QString::fromStdString(model.classes.names.front()) + u"/photograph_00000.jpg");
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}

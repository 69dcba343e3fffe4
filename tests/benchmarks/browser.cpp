// Times the real window on a generated run. docs/performance.md has the command and the figures.

#include "core/images/process.h"
#include "core/model_files/model_file.h"
#include "tests/support/generated_run.h"
#include "tests/support/window_fixture.h"
#include "ui/widgets/browse/browser_view.h"

#include <QApplication>
#include <QScrollBar>
#include <QTest>

#include <iostream>

using namespace apn;
using namespace apn::test;

namespace {

void measure()
{
    const Model model = readModel(defaultModelPath());
    WindowFixture app(model);
    const QString run = generateRun(app.scratch, model, 1'000'000, false);
    app.settle();
    BrowseState& browse = app.state.browse;
    const auto awaitPlots = [&] {
        while (!browse.isSettled() || app.state.openSets.isBusy()) {
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    };
    timeSteps("Open", 1, [&](int) {
        app.state.open({run});
        awaitPlots();
    });
    std::cout << browse.listing().size() << " rows\n";
    QTest::qWait(2000);
    timeSteps("Move τ", 100, [&](int index) { app.state.threshold.setTau(0.65 + (index / 1000.0)); });

    const std::vector<std::pair<const char*, Filter>> filters{
        {"Filter: a range", {.confidence = {.low = 0.6, .high = 0.8}}},
        {"Filter: confident and wrong",
         {.verdict = VerdictChoice::Accepted, .outcome = OutcomeChoice::Wrong}},
        {"Filter: a class", {.trueClass = model.classes.names[5]}},
        {"Filter: file name", {.name = "graph_01"}}};
    for (const auto& entry : filters) {
        timeSteps(entry.first, 10, [&](int index) {
            browse.setFilter(index % 2 == 0 ? entry.second : Filter());
            awaitPlots();
        });
    }
    timeSteps("Sort, by each column", 18, [&](int index) {
        browse.setSorting({.key = static_cast<SortKey>(index / 2), .descending = index % 2 == 0});
        awaitPlots();
    });
    QScrollBar* bar = app.find<BrowserView>()->verticalScrollBar();
    for (const bool table : {false, true}) {
        app.state.keeper.setTableView(table);
        QTest::qWait(500);
        timeSteps(table ? "Scroll the table, with jumps" : "Scroll the grid, with jumps", 300,
                  [&](int index) {
                      bar->setValue(index % 10 == 0 ? bar->maximum() / 300 * index : bar->value() + 1);
                  });
    }
    printPeakMemory();
}

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    const QApplication application(argc, argv);
    try {
        measure();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}

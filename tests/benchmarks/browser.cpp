// Times the real window on a generated run. docs/performance.md has the command and the figures.

#include "core/images/process.h"
#include "core/layouts/open_dataset.h"
#include "core/model_files/model_file.h"
#include "core/model_files/model_hash.h"
#include "core/runs/run_file.h"
#include "tests/support/window_fixture.h"
#include "ui/state/common/samples.h"
#include "ui/widgets/browse/browser_view.h"

#include <QApplication>
#include <QDir>
#include <QScrollBar>
#include <QTest>

#include <format>
#include <iostream>
#include <random>
#include <sys/resource.h>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

constexpr int filesPerClass = 5000;

std::string fileName(int number)
{
    return std::format("photograph_{:05}.jpg", number);
}

/// Random scores, which mean nothing. Every row's file exists, as a link to a sample, so thumbnails are
/// really made.
QString generateRun(const Scratch& scratch, const Model& model)
{
    QDir(scratch.path()).mkdir(u"files"_s);
    QDir(scratch.path()).mkdir(u"images"_s);
    for (int number = 0; number < filesPerClass; ++number) {
        const QString sample = scratch.path(QString::number(number % samples().size()));
        QFile::copy(samples()[number % samples().size()].path, sample);
        QFile::link(sample, scratch.path(u"files/" + QString::fromStdString(fileName(number))));
    }
    const std::size_t classes = model.classes.names.size();
    QString path = scratch.path(u"generated.apnrun"_s);
    RunFile run(path, RunFile::Mode::Write);
    run.update({.modelHash = modelHash(model),
                .vocabulary = joinClasses({}, model).vocabulary,
                .knownClasses = classes,
                .source = scratch.path(u"images"_s),
                .imageFolder = scratch.path(u"images"_s),
                .summary = "Random scores, for timing."},
               {}, {});
    std::mt19937 random(classes);
    const auto anyOf = [&](std::size_t count) { return static_cast<std::int32_t>(random() % count); };
    for (std::int32_t truth = 0; std::cmp_less(truth, classes); ++truth) {
        QFile::link(scratch.path(u"files"_s),
                    scratch.path(u"images/" + QString::fromStdString(model.classes.names[truth])));
        std::vector<RunRecord> rows;
        rows.reserve(filesPerClass);
        for (int number = 0; number < filesPerClass; ++number) {
            rows.push_back({.image = {.name = model.classes.names[truth] + '/' + fileName(number),
                                      .confidence = std::normal_distribution(0.74, 0.03)(random),
                                      .trueClass = truth,
                                      .predictedClass = anyOf(2) == 0 ? truth : anyOf(classes),
                                      .topAttributes = {anyOf(model.attributeNames.size()), 0, 1}},
                            .probabilities = std::vector<float>(classes)});
        }
        run.add(rows);
    }
    return path;
}

/// Calls `step` with 0, 1, 2… and prints the median and the longest time that it and its repainting took.
void time(const char* what, int times, const std::function<void(int)>& step)
{
    std::vector<double> milliseconds;
    for (int index = 0; index < times; ++index) {
        QElapsedTimer timer;
        timer.start();
        step(index);
        QApplication::processEvents(); // the queued replots
        QApplication::processEvents(); // the paints that they ask for
        milliseconds.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
        QTest::qWait(10); // as between two events from a hand
    }
    std::ranges::sort(milliseconds);
    std::cout << std::format("{:<34} median {:7.1f} ms, longest {:7.1f} ms\n", what,
                             milliseconds[milliseconds.size() / 2], milliseconds.back());
}

void measure()
{
    const Model model = readModel(defaultModelPath());
    WindowFixture app(model);
    const QString run = generateRun(app.scratch, model);
    app.settle();
    BrowseState& browse = app.state.browse;
    const auto awaitPlots = [&] {
        while (!browse.isSettled() || app.state.openSets.isBusy()) {
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    };
    time("Open", 1, [&](int) {
        app.state.open({run});
        awaitPlots();
    });
    std::cout << browse.listing().size() << " rows\n";
    QTest::qWait(2000);
    time("Move τ", 100, [&](int index) { app.state.threshold.setTau(0.65 + (index / 1000.0)); });

    const std::vector<std::pair<const char*, Filter>> filters{
        {"Filter: a range", {.confidence = {.low = 0.6, .high = 0.8}}},
        {"Filter: confident and wrong",
         {.verdict = VerdictChoice::Accepted, .outcome = OutcomeChoice::Wrong}},
        {"Filter: a class", {.trueClass = model.classes.names[5]}},
        {"Filter: file name", {.name = "graph_01"}}};
    for (const auto& entry : filters) {
        time(entry.first, 10, [&](int index) {
            browse.setFilter(index % 2 == 0 ? entry.second : Filter());
            awaitPlots();
        });
    }
    time("Sort, by each column", 18, [&](int index) {
        browse.setSorting({.key = static_cast<SortKey>(index / 2), .descending = index % 2 == 0});
        awaitPlots();
    });
    QScrollBar* bar = app.find<BrowserView>()->verticalScrollBar();
    for (const bool table : {false, true}) {
        app.state.keeper.setTableView(table);
        QTest::qWait(500);
        time(table ? "Scroll the table, with jumps" : "Scroll the grid, with jumps", 300, [&](int index) {
            bar->setValue(index % 10 == 0 ? bar->maximum() / 300 * index : bar->value() + 1);
        });
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout << std::format("Peak memory: {:.2f} GB\n", static_cast<double>(usage.ru_maxrss) * 1024 / 1e9);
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

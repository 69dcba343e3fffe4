// The window's half of features.py, which makes the files in the working folder. It does one group's actions
// in the real window, and prints each one's name, a tab and its seconds.
//
//   benchmark_window GROUP START        START is when it was started, in seconds of the monotonic clock

#include "app/user_paths.h"
#include "core/images/process.h"
#include "core/model_files/model_file.h"
#include "ui/exporting/choices.h"
#include "ui/state/browse/selection_commands.h"
#include "ui/state/editing/lesson_draft.h"
#include "ui/state/editing/prototype_draft.h"
#include "ui/state/wiring/app_state.h"
#include "ui/state/wiring/method_session.h"
#include "ui/widgets/browse/browser_view.h"
#include "ui/widgets/export/export_editor.h"
#include "ui/widgets/finding/map_view.h"
#include "ui/widgets/inspect/photo_view.h"
#include "ui/widgets/window/main_window.h"

#include <QApplication>
#include <QDockWidget>
#include <QScrollBar>
#include <QTest>

#include <iostream>

using namespace apn;
using namespace Qt::StringLiterals;

namespace {

double now()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void print(const QString& what, double seconds)
{
    std::cout << what.toStdString() << '\t' << seconds << '\n' << std::flush;
}

QString whole(const QString& name)
{
    return QFileInfo(name).absoluteFilePath();
}

/// The window as the program makes it. A timer on its thread finds the longest stall.
struct TimedWindow : QObject
{
    TimedWindow(const QStringList& workspace, const QString& model)
        : state({.start = startingPoint(workspace, model, settings, unnamedWorkspacePath()),
                 .device = "cpu",
                 .runCache = runCachePath(),
                 .modelFolder = whole(u"."_s)},
                settings)
        , window(state)
    {
        state.open(QStringList());
        window.resize(1366, 768);
        window.show();
        if (!QTest::qWaitForWindowExposed(&window)) {
            throw std::runtime_error("the window did not show");
        }
        lastTick = now();
        startTimer(2, Qt::PreciseTimer);
    }

    void timerEvent(QTimerEvent* /*event*/) override
    {
        const double tick = now();
        longestStall = std::max(longestStall, tick - std::exchange(lastTick, tick));
    }

    bool isBusy() const
    {
        return state.runner.status() == ModelRunner::Status::Loading || state.openSets.isBusy() ||
               !state.browse.isSettled() || state.tasks.isRunning() || state.reviews.isBusy() ||
               state.find.isBusy() || state.whatIf.isBusy() || state.exports.isWorking();
    }

    /// Also for the repaints that follow, which may start more work.
    void awaitWhile(const std::function<bool()>& busy) const
    {
        do {
            QApplication::processEvents(busy() ? QEventLoop::WaitForMoreEvents : QEventLoop::AllEvents);
            for (int round = 0; round < 3; ++round) {
                QApplication::processEvents();
            }
        } while (busy());
        if (const QString problem =
                state.runner.problem() + (state.tasks.isProblem() ? state.tasks.message() : QString());
            !problem.isEmpty()) {
            throw std::runtime_error(problem.toStdString());
        }
    }

    void settle() const
    {
        awaitWhile([this] { return isBusy() || state.inspector.isBusy(); });
    }

    /// Prints the median of the steps 0, 1, 2…, each until all has followed but the explanation of the image
    /// that it happens to select.
    void time(const QString& what, int times, const std::function<void(int)>& step) const
    {
        std::vector<double> seconds;
        for (int index = 0; index < times; ++index) {
            QTest::qWait(10); // as between two events from a hand
            settle();
            const double start = now();
            step(index);
            awaitWhile([this] { return isBusy(); });
            seconds.push_back(now() - start);
        }
        std::ranges::sort(seconds);
        print(what, seconds[seconds.size() / 2]);
    }

    void time(const QString& what, const std::function<void()>& step) const
    {
        time(what, 1, [&](int) { step(); });
    }

    void open(const QString& name)
    {
        state.open({whole(name)});
        settle();
    }

    void showTab(const QString& name) const { window.findChild<QDockWidget*>(name)->raise(); }

    /// From the menu's entry, through the dialog's preview, to the file.
    void timeExport(const ExportSpec& spec)
    {
        const QString word = wordFor(spec.kind);
        time((isTable(spec.kind) ? u"`table %1`"_s : u"`figure %1`"_s).arg(word), [&] {
            state.exports.request(spec);
            const auto* editor = window.findChild<ExportEditor*>();
            awaitWhile([&] { return editor->draft().isBusy(); });
            if (const QString problem = editor->draft().problem(); !problem.isEmpty()) {
                throw std::runtime_error(problem.toStdString());
            }
            state.exports.save(spec, editor->draft().currentContent(),
                               whole(word + (isTable(spec.kind) ? u".tex" : u".pdf")));
            delete editor->window();
        });
    }

    QSettings settings{u"settings.ini"_s, QSettings::IniFormat};
    AppState state;
    MainWindow window;
    double lastTick = 0;
    double longestStall = 0;
};

void timePhotograph(TimedWindow& app)
{
    const double start = QApplication::arguments().value(2).toDouble();
    print(u"Starting: `--version`, or the window"_s, now() - start);
    app.settle();
    print(u"Starting, until a sample is explained"_s, now() - start);
    app.time(u"`explain`"_s, [&] { app.open(u"photo.jpg"_s); });
    auto* view = app.window.findChild<PhotoView*>();
    QTest::mouseDClick(view, Qt::LeftButton);
    QTest::mousePress(view, Qt::LeftButton);
    app.time(u"A frame while panning"_s, 50,
             [&](int step) { QTest::mouseMove(view, view->rect().center() + QPoint(2 * step, step)); });
    QTest::mouseRelease(view, Qt::LeftButton);
    app.time(u"`explain --deletion`"_s, [&] { app.state.whatIf.checkDeletion(); });
    app.time(u"What if a part is masked"_s, [&] { app.state.whatIf.maskPeak(0); });
    for (const auto& kind : choicesOf<ExportKind>()) {
        if (explainsImages(kind.value)) {
            app.timeExport(app.state.exports.specFor(kind.value));
        }
    }
}

void timeScoring(TimedWindow& app)
{
    AppState& state = app.state;
    state.open({whole(u"photos/train"_s)});
    app.awaitWhile([&] { return state.browse.listing().size() < 2 && app.isBusy(); });
    std::vector<double> clicks;
    do {
        const double start = now();
        state.selection.step(clicks.size() % 2 == 0 ? 1 : -1);
        app.awaitWhile([&] { return state.inspector.isBusy(); });
        clicks.push_back(now() - start);
        QTest::qWait(200);
    } while (clicks.size() < 9 && state.openSets.isBusy());
    std::ranges::sort(clicks);
    print(u"Explaining a clicked image while others are scored"_s, clicks[clicks.size() / 2]);
    state.openSets.close(state.openSets.sets().front().id());
    app.time(u"`score`, or opening a dataset"_s, [&] { state.open({whole(u"photos"_s)}); });
}

void timeModels(TimedWindow& app)
{
    AppState& state = app.state;
    app.time(u"`import`"_s, [&] {
        state.models.import({.checkpoint = whole(u"classifier"_s), .dataset = whole(u"photos"_s)},
                            whole(u"window.safetensors"_s));
    });
    app.time(u"`train`"_s, [&] { state.models.learn(whole(u"photos"_s)); });
    app.time(u"`teach`"_s, [&] {
        const Lesson lesson = readLessons(whole(u"points.csv"_s)).front();
        LessonDraft taught(state.runner, state.models.imagesAtHand(2000));
        std::ranges::for_each(lesson.pointings, [&](const Pointing& pointing) { taught.mark(pointing); });
        app.awaitWhile([&] { return taught.isBusy(); });
        PrototypeDraft edited(state.runner, state.models.openDatasets());
        edited.teach(lesson.name, taught.sightings());
        app.awaitWhile([&] { return edited.isBusy(); });
        if (!edited.canSave()) {
            throw std::runtime_error(edited.status().toStdString());
        }
    });
}

void timeComparing(TimedWindow& app)
{
    app.open(u"photos"_s);
    for (const ExportKind kind : {ExportKind::Comparison, ExportKind::Disagreements}) {
        ExportSpec spec = app.state.exports.specFor(kind);
        spec.against = whole(u"other.safetensors"_s);
        spec.stored = false;
        app.timeExport(spec);
    }
}

void timeMethods(TimedWindow& app)
{
    MethodSession session(app.state.runner.options());
    app.time(u"`compare`, with one seed"_s, [&] {
        session.start({.training = {.datasets = {whole(u"photos"_s)}}, .seeds = 1}, whole(u"methods"_s));
        app.awaitWhile([&] { return session.isRunning(); });
        if (!session.report()) {
            throw std::runtime_error(session.problem().toStdString());
        }
    });
}

void openRuns(TimedWindow& app)
{
    app.open(u"run.apnrun"_s);
    app.open(u"ood.apnrun"_s);
}

void timeFilters(TimedWindow& app)
{
    const std::vector<std::pair<QString, Filter>> filters{
        {u"confidence"_s, {.confidence = {.low = 0.6, .high = 0.85}}},
        {u"verdict and outcome"_s, {.verdict = VerdictChoice::Accepted, .outcome = OutcomeChoice::Wrong}},
        {u"class"_s, {.trueClass = app.state.runner.model()->classes.names[5]}},
        {u"file name"_s, {.name = "01"}}};
    for (const auto& filter : filters) {
        app.time(u"Filtering by " + filter.first, 6,
                 [&](int step) { app.state.browse.setFilter(step % 2 == 0 ? filter.second : Filter()); });
    }
}

void timeBrowsing(TimedWindow& app)
{
    AppState& state = app.state;
    const SelectionParts parts{.openSets = state.openSets,
                               .tags = state.tags,
                               .edits = state.edits,
                               .browse = state.browse,
                               .selection = state.selection,
                               .tasks = state.tasks};
    app.time(u"Opening the run"_s, [&] { state.open({whole(u"run.apnrun"_s)}); });
    app.open(u"ood.apnrun"_s);
    timeFilters(app);
    app.time(u"Sorting"_s, 9,
             [&](int step) { state.browse.setSorting({.key = static_cast<SortKey>(step)}); });
    QScrollBar* bar = app.window.findChild<BrowserView*>()->verticalScrollBar();
    app.time(u"Scrolling, with jumps"_s, 100, [&](int step) {
        bar->setValue(step % 2 == 0 ? bar->maximum() / 100 * step : bar->value() + 1);
    });
    app.time(u"Choosing another score"_s, 4,
             [&](int step) { state.browse.setScore(step % 2 == 0 ? Score::Chance : Score::Confidence); });
    app.time(u"Choosing another γ"_s, [&] { state.runner.setClassOptions({.gamma = 0.5}); });
    const auto editLabel = [&](int step) {
        state.selection.step(1);
        editLabels(parts, {.kind = Edit::Relabelled, .label = state.runner.model()->classes.names[step]});
    };
    app.time(u"Editing a label, with that γ"_s, 3, editLabel);
    state.runner.setClassOptions({});
    app.time(u"Editing a label"_s, 3, editLabel);

    const auto moveTau = [&](int step) { state.threshold.setTau(0.8 + (step / 1000.0)); };
    app.time(u"A step of τ"_s, 15, moveTau);
    for (const QString& tab : {u"Curves"_s, u"Classes"_s, u"Scores"_s, u"Prototypes"_s}) {
        app.time(u"The **%1** tab"_s.arg(tab), [&] { app.showTab(tab.toLower()); });
    }
    app.time(u"A step of τ with **Prototypes** open"_s, 15, moveTau);
    state.browse.setFilter({.verdict = VerdictChoice::Accepted});
    app.time(u"The same, with a filter by verdict"_s, 15, moveTau);
    state.browse.setFilter({});
    app.showTab(u"browser"_s);
    app.time(u"`evaluate`, or the **Metrics** tab, with intervals"_s, [&] {
        app.showTab(u"metrics"_s);
        app.awaitWhile([&] { return !state.metrics.isComplete(); });
    });
    app.showTab(u"reliability"_s);
    app.time(u"`export` to CSV"_s, [&] { exportTable(parts, whole(u"window.csv"_s), false); });
    app.time(u"Saving the workspace"_s, [&] {
        state.keeper.saveAs(whole(u"browse.apnspace"_s));
        state.keeper.flush();
    });
    app.time(u"Opening it"_s, [] { TimedWindow({whole(u"browse.apnspace"_s)}, {}).settle(); });
}

void timeSearches(TimedWindow& app)
{
    FindState& find = app.state.find;
    app.open(u"run.apnrun"_s);
    app.time(u"`similar`"_s, [&] { find.askLikeInspected(); });
    app.time(u"The next such search"_s, 5, [&](int) { find.askLikeInspected(); });
    app.time(u"`similar --region`"_s,
             [&] { find.askLikeInspected(PhotoRegion{.width = 100, .height = 100}); });
    for (const auto& search : {std::pair(u"`duplicates`"_s, Question::Duplicates),
                               {u"`suspects`"_s, Question::Suspects},
                               {u"`weak-spots`"_s, Question::WeakSpots},
                               {u"`confusion`"_s, Question::Confusion},
                               {u"`map`"_s, Question::Map}}) {
        app.time(search.first, [&] { find.ask(search.second); });
    }
    auto* map = app.window.findChild<MapView*>();
    app.time(u"A frame while zooming the map"_s, 16,
             [&](int step) { QTest::keyClick(map, step % 8 < 4 ? Qt::Key_Plus : Qt::Key_Minus); });
    app.time(u"Colouring the map anew"_s, 4,
             [&](int step) { find.setMapColour(static_cast<MapColour>((step + 1) % 4)); });
    app.time(u"A lasso around all images"_s, [&] { QTest::keyClick(map, Qt::Key_Return); });
}

void timeExports(TimedWindow& app)
{
    Exports& exports = app.state.exports;
    openRuns(app);
    for (const auto& kind : choicesOf<ExportKind>()) {
        if (!explainsImages(kind.value) && !comparesModels(kind.value)) {
            ExportSpec spec = exports.specFor(kind.value);
            spec.like = kind.value == ExportKind::Similar ? whole(u"0000001.jpg"_s) : QString();
            app.timeExport(spec);
        }
    }
    app.time(u"`report`"_s, [&] { exports.writeReport(whole(u"window-report"_s)); });
    app.time(u"`remake`, of all those files"_s, [&] { exports.remakeAll(); });
    app.state.keeper.saveAs(whole(u"paper.apnspace"_s));
}

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    const QApplication application(argc, argv);
    try {
        const std::map<QString, std::pair<void (*)(TimedWindow&), QString>> groups{
            {u"photo"_s, {timePhotograph, defaultModelPath()}},
            {u"score"_s, {timeScoring, smallModelPath()}},
            {u"models"_s, {timeModels, smallModelPath()}},
            {u"comparing"_s, {timeComparing, smallModelPath()}},
            {u"methods"_s, {timeMethods, smallModelPath()}},
            {u"browse"_s, {timeBrowsing, defaultModelPath()}},
            {u"searches"_s, {timeSearches, defaultModelPath()}},
            {u"exports"_s, {timeExports, defaultModelPath()}}};
        const auto& [actions, model] = groups.at(QApplication::arguments().value(1));
        TimedWindow app({}, model);
        actions(app);
        print(u"The longest stall"_s, app.longestStall);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}

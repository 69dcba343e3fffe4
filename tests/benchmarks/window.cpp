// Times the real window with the small bird model, from the start of this process. docs/performance.md has
// the command and the figures.
//
//   benchmark_window DATASET

#include "core/images/process.h"
#include "core/model_files/model_file.h"
#include "tests/support/test_files.h"
#include "ui/state/wiring/app_state.h"
#include "ui/widgets/inspect/photo_view.h"
#include "ui/widgets/window/main_window.h"

#include <QApplication>
#include <QPainter>
#include <QSettings>
#include <QTest>

#include <format>
#include <fstream>
#include <iostream>
#include <unistd.h>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// Since the process started, so with the loading of its libraries.
double milliseconds()
{
    static const double start = [] {
        std::string status;
        std::getline(std::ifstream("/proc/self/stat"), status);
        return 1000 * QString::fromStdString(status).section(u' ', 21, 21).toDouble() /
               static_cast<double>(sysconf(_SC_CLK_TCK));
    }();
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (1000 * static_cast<double>(now.tv_sec)) + (static_cast<double>(now.tv_nsec) / 1e6) - start;
}

void await(const std::function<bool()>& done)
{
    while (!done()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    QApplication::processEvents(); // the paints that follow
}

void print(const char* what, std::vector<double> times)
{
    std::ranges::sort(times);
    std::cout << std::format("{:<44} median {:7.1f} ms, longest {:7.1f} ms\n", what, times[times.size() / 2],
                             times.back());
}

/// Notes the first paint, and the gaps between the ticks of a timer that the event loop serves.
class Watch : public QObject
{
public:
    Watch()
    {
        qApp->installEventFilter(this);
        startTimer(2, Qt::PreciseTimer);
    }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() == QEvent::Paint && m_firstPaint == 0) {
            m_firstPaint = -1;
            QMetaObject::invokeMethod(this, [this] { m_firstPaint = milliseconds(); }, Qt::QueuedConnection);
        }
        return false;
    }

    double firstPaint() const { return m_firstPaint; }
    void restart()
    {
        m_gaps = {0};
        m_lastTick = milliseconds();
    }
    const std::vector<double>& gaps() const { return m_gaps; }

protected:
    void timerEvent(QTimerEvent* /*event*/) override
    {
        const double now = milliseconds();
        m_gaps.push_back(now - std::exchange(m_lastTick, now));
    }

private:
    double m_firstPaint = 0;
    double m_lastTick = 0;
    std::vector<double> m_gaps;
};

/// Tiled with a sample, so that it has a photograph's detail at every pixel.
QString writeLargePhotograph(const Scratch& scratch)
{
    QImage image(8000, 6000, QImage::Format_RGB32);
    QPainter(&image).fillRect(image.rect(), QImage(u":/samples/cat.jpg"_s));
    return scratch.write(u"large.jpg"_s, toRgbImage(image));
}

void measureLargePhotograph(AppState& state, const MainWindow& window, const QString& path, Watch& watch)
{
    watch.restart();
    double start = milliseconds();
    state.open({path});
    await([&] { return !state.inspector.isBusy(); });
    print("Open and explain 48 megapixels", {milliseconds() - start});
    print("Stalls meanwhile", watch.gaps());
    auto* view = window.findChild<PhotoView*>();
    QTest::mouseDClick(view, Qt::LeftButton);
    QTest::mousePress(view, Qt::LeftButton);
    std::vector<double> frames;
    for (int step = 0; step < 100; ++step) {
        start = milliseconds();
        QTest::mouseMove(view, view->rect().center() + QPoint(2 * step, step));
        view->repaint();
        frames.push_back(milliseconds() - start);
    }
    QTest::mouseRelease(view, Qt::LeftButton);
    print("A frame while panning it", frames);
}

void measureScoring(AppState& state, const QString& dataset, Watch& watch)
{
    constexpr std::size_t clicks = 30;
    watch.restart();
    state.open({dataset});
    await([&] { return state.browse.listing().size() >= clicks || !state.openSets.isBusy(); });
    std::vector<double> answers;
    while (answers.size() < clicks && state.openSets.isBusy()) {
        const double start = milliseconds();
        state.selection.step(1);
        await([&] { return !state.inspector.isBusy(); });
        answers.push_back(milliseconds() - start);
        const double pause = milliseconds() + 200 + (7 * static_cast<double>(answers.size()));
        await([&] { return milliseconds() > pause; });
    }
    if (answers.size() < clicks) {
        throw Error(dataset.toStdString(), "it was scored before the clicks ended",
                    "Give one of 800 images or more.");
    }
    print("A click during scoring", answers);
    print("Stalls during scoring", watch.gaps());
    std::cout << std::format("Scoring meanwhile: {:.1f} images a second\n",
                             state.openSets.sets().front().imagesPerSecond);
}

void measure(const QString& dataset)
{
    const Scratch scratch;
    Watch watch;
    QSettings settings(scratch.path(u"settings.ini"_s), QSettings::IniFormat);
    AppState state({.start = {.saved = {.model = smallModelPath()}},
                    .device = "cpu",
                    .runCache = scratch.path(u"runs"_s)},
                   settings);
    MainWindow window(state);
    state.open(QStringList());
    window.show();
    await([&] { return watch.firstPaint() > 0; });
    watch.restart();
    await([&] { return state.inspector.current().explanation || !state.runner.problem().isEmpty(); });
    if (!state.runner.problem().isEmpty()) {
        throw Error({}, state.runner.problem().toStdString());
    }
    print("First paint", {watch.firstPaint()});
    print("First explanation", {milliseconds()});
    print("Stalls between the two", watch.gaps());
    measureLargePhotograph(state, window, writeLargePhotograph(scratch), watch);
    measureScoring(state, dataset, watch);
}

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    const QApplication application(argc, argv);
    try {
        measure(QApplication::arguments().value(1));
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}

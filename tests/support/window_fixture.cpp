#include "tests/support/window_fixture.h"

#include "core/model_files/model_file.h"
#include "ui/state/browse/selection_commands.h"

#include <QAction>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QTest>
#include <QTimer>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace apn::test {
namespace {

/// Waits only tell a hang, also in a build with sanitizers. They measure no speed.
constexpr auto patience = 60s;

AppOptions optionsFor(const Model& model, const Scratch& home, const QStringList& paths,
                      const QSettings& settings, decltype(AppOptions::openClassifier) classifier)
{
    AppOptions options{.start = startingPoint(paths, {}, settings, home.path(u"last.apnspace"_s)),
                       .device = "cpu",
                       .threads = 2, // so that batches are as long on any machine
                       .runCache = home.path(u"runs"_s),
                       .modelFolder = home.path(u"models"_s),
                       .openClassifier = classifier};
    if (options.start.saved.model.isEmpty()) {
        options.start.saved.model = home.path(u"model.safetensors"_s);
        writeModel(options.start.saved.model, model);
    }
    return options;
}

void activate(QWidget* window)
{
    window->activateWindow();
    if (!QTest::qWaitForWindowActive(window)) {
        throw std::runtime_error("the window did not become active");
    }
}

} // namespace

WindowFixture::WindowFixture(const Model& model, const Scratch* home, const QStringList& paths, Start start,
                             decltype(AppOptions::openClassifier) classifier)
    : settings((home != nullptr ? *home : scratch).path(u"settings.ini"_s), QSettings::IniFormat)
    , state(optionsFor(model, home != nullptr ? *home : scratch, paths, settings, classifier), settings)
    , window(state)
{
    QTest::defaultTryTimeout = patience;
    if (start == Start::ForTests) {
        window.resize(1366, 768);
    } else {
        state.open(paths);
    }
    window.show();
    activate(&window);
}

void WindowFixture::settle()
{
    const auto idle = [this] {
        return !state.inspector.isBusy() && state.runner.status() != ModelRunner::Status::Loading &&
               !state.openSets.isBusy() && state.browse.isSettled() && !state.tasks.isRunning() &&
               !state.reviews.isBusy() && !state.find.isBusy() && !state.whatIf.isBusy() &&
               !state.exports.isWorking();
    };
    const QDeadlineTimer deadline(patience);
    // Work ends with an event on this thread, which may start more work.
    do {
        if (deadline.hasExpired()) {
            throw std::runtime_error("the window stayed busy");
        }
        QTimer wake;
        wake.start(1s);
        QCoreApplication::processEvents(idle() ? QEventLoop::AllEvents : QEventLoop::WaitForMoreEvents);
        QCoreApplication::processEvents(); // layouts and queued replots
    } while (!idle());
}

QString WindowFixture::open(const QString& name, const RgbImage& image)
{
    const QString path = scratch.write(name, image);
    openPath(path);
    return path;
}

void WindowFixture::openPath(const QString& path)
{
    state.open({path});
    settle();
}

QStringList WindowFixture::listed() const
{
    QStringList names;
    for (std::size_t position = 0; position < state.browse.listing().size(); ++position) {
        names.append(QString::fromStdString(editName(*state.browse.listing().at(position).image)));
    }
    return names;
}

QAction* WindowFixture::action(const QString& text) const
{
    for (QAction* candidate : window.findChildren<QAction*>()) {
        if (candidate->text().remove(u'&') == text) {
            return candidate;
        }
    }
    throw std::logic_error("the window has no such action");
}

ComparisonDialog* WindowFixture::compareWith(const QString& model)
{
    auto* dialog = new ComparisonDialog({.runner = state.runner,
                                         .threshold = state.threshold,
                                         .thumbnails = state.thumbnails,
                                         .exports = state.exports,
                                         .open = [this](const QStringList& paths) { state.open(paths); }},
                                        model, &window);
    dialog->show();
    return dialog;
}

void WindowFixture::toggleTag(const QString& tag)
{
    apn::toggleTag({.openSets = state.openSets,
                    .tags = state.tags,
                    .edits = state.edits,
                    .browse = state.browse,
                    .selection = state.selection,
                    .tasks = state.tasks},
                   tag);
}

QString WindowFixture::text(const char* objectName) const
{
    return find<QLabel>(objectName)->text();
}

void WindowFixture::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    QTest::keyClick(window.windowHandle(), key, modifiers);
}

void WindowFixture::chooseInDialog(const QString& path)
{
    auto* dialog = find<QFileDialog>();
    activate(dialog);
    auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
    dialog->findChild<QListView*>("listView")->clearSelection(); // a selected file would win
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    activate(&window);
}

RgbImage plantedImage(QRgb colour)
{
    return patchImage({.width = 512, .height = 256}, {302, 78, 34, 34}, colour);
}

} // namespace apn::test

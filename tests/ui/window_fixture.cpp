#include "tests/ui/window_fixture.h"

#include "core/pipeline/models/model_file.h"

#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QTest>
#include <QTimer>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace apn::test {
namespace {

EngineOptions optionsFor(const Model& model, const Scratch& scratch)
{
    const QString path = scratch.path(u"model.safetensors"_s);
    writeModel(path, model);
    return {.modelPath = path, .device = "cpu"};
}

void activate(QWidget* window)
{
    window->activateWindow();
    if (!QTest::qWaitForWindowActive(window)) {
        throw std::runtime_error("the window did not become active");
    }
}

} // namespace

WindowFixture::WindowFixture(const Model& model)
    : settings(scratch.path(u"settings.ini"_s), QSettings::IniFormat)
    , workspace(optionsFor(model, scratch), settings)
    , window(workspace)
{
    window.resize(1366, 768);
    window.show();
    activate(&window);
}

void WindowFixture::settle()
{
    QEventLoop loop;
    QObject::connect(&workspace.inspector, &Inspector::busyChanged, &loop, &QEventLoop::quit);
    QObject::connect(&workspace.engine, &Engine::statusChanged, &loop, &QEventLoop::quit);
    QTimer::singleShot(60s, &loop, [&] { loop.exit(1); });
    while (workspace.inspector.isBusy() || workspace.engine.status() == Engine::Status::Loading) {
        if (loop.exec() != 0) {
            throw std::runtime_error("the window stayed busy");
        }
    }
    QCoreApplication::processEvents(); // layouts and queued replots
}

QString WindowFixture::open(const QString& name, const RgbImage& image)
{
    const QString path = scratch.write(name, image);
    workspace.inspector.open({path});
    settle();
    return path;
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

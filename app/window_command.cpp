#include "app/commands.h"
#include "app/user_paths.h"
#include "ui/state/workspace.h"
#include "ui/widgets/main_window.h"

#include <QApplication>
#include <QSettings>

namespace apn {
namespace {

/// Shows one workspace until its window closes. Returns the workspace that the user asked for next, if any.
QString showWorkspace(const QStringList& paths, const QString& model, const DeviceArguments& device)
{

    QSettings settings;
    Workspace workspace({.start = startingPoint(paths, model, settings, unnamedWorkspacePath()),
                         .device = device.name,
                         .threads = device.threads,
                         .runCache = runCachePath()},
                        settings);
    MainWindow window(workspace);
    QStringList others = paths;
    others.removeIf(isWorkspacePath);
    workspace.open(others);

    QString next;
    QObject::connect(
        &workspace.keeper, &WorkspaceKeeper::openRequested, &window,
        [&](const QString& path) {
            next = path;
            window.close();
        },
        Qt::QueuedConnection);
    window.show();
    QApplication::exec();
    return next;
}

} // namespace

int run(const WindowArguments& arguments)
{
    // A missing GPU ends the command, as it does the others. Looking for one otherwise is left to the
    // engine's thread.
    if (arguments.device.name.starts_with("cuda")) {
        arguments.device.select();
    }
    QString next = showWorkspace(arguments.paths, arguments.model, arguments.device);
    while (!next.isEmpty()) {
        next = showWorkspace({next}, {}, arguments.device);
    }
    return exitSuccess;
}

} // namespace apn

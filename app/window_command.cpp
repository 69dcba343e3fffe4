#include "app/commands.h"
#include "ui/state/workspace.h"
#include "ui/widgets/main_window.h"

#include <QApplication>
#include <QSettings>

namespace apn {

int run(const WindowArguments& arguments)
{
    // A missing GPU ends the command, as it does the others. Looking for one otherwise is left to the
    // engine's thread.
    if (arguments.device.name.starts_with("cuda")) {
        arguments.device.select();
    }
    QSettings settings;
    Workspace workspace(
        {.modelPath = arguments.model, .device = arguments.device.name, .threads = arguments.device.threads},
        settings);
    MainWindow window(workspace);
    workspace.inspector.open(arguments.paths);
    window.show();
    return QApplication::exec();
}

} // namespace apn

#include "app/command_line.h"
#include "app/commands.h"
#include "app/output/console.h"
#include "app/output/stop_signals.h"
#include "core/images/process.h"
#include "core/model_files/backbone_source.h"

#include <QApplication>

#include <clocale>
#include <csignal>

namespace apn {
namespace {

/// Qt aborts where it finds no display, so that is looked for first.
void requireDisplay()
{
    for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        if (!qEnvironmentVariableIsEmpty(variable)) {
            return;
        }
    }
    throw Error({}, "there is no display to open the window on",
                "The commands work without a display: see apnscope --help.");
}

std::unique_ptr<QCoreApplication> makeApplication(Platform platform, char** argv)
{
    static int programNameOnly = 1; // Qt would read a file called "-style" as its own option
    if (platform == Platform::Console) {
        return std::make_unique<QCoreApplication>(programNameOnly, argv);
    }
    if (platform == Platform::Display) {
        requireDisplay();
    } else {
        // A desktop's theme would connect to its display.
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME");
        QApplication::setDesktopSettingsAware(false);
    }
    return std::make_unique<QApplication>(programNameOnly, argv);
}

int runInApplication(const Invocation& invocation, char** argv)
{
    const std::unique_ptr<QCoreApplication> application = makeApplication(invocation.platform, argv);
    QCoreApplication::setOrganizationName(QStringLiteral("apnscope"));
    QCoreApplication::setApplicationName(QStringLiteral("apnscope"));
    QCoreApplication::setApplicationVersion(QStringLiteral(APN_VERSION));
    // Qt has just adopted the user's locale, and with it perhaps a decimal comma in printf and strtod.
    static_cast<void>(std::setlocale(LC_NUMERIC, "C"));
    return invocation.run();
}

} // namespace
} // namespace apn

int main(int argc, char** argv)
{
    try {
        apn::prepareProcess();
        apn::endProcess(apn::runInApplication(apn::parseCommandLine(argc, argv), argv));
    } catch (const apn::Cancelled&) {
        apn::printError("stopped. If this was scoring or training, run the same command again to resume it.");
        // A shell stops its own loop only if Ctrl+C has killed the command.
        if (apn::stoppingSignal() == SIGINT) {
            static_cast<void>(std::raise(SIGINT));
        }
        return apn::exitSignalled + apn::stoppingSignal();
    } catch (const apn::BackboneUnavailable& error) {
        apn::printError(error.what());
        apn::printError("Then run: apnscope fetch --from FILE, with the same --model if you gave one.");
    } catch (const std::exception& error) {
        apn::printError(error.what());
    }
    return apn::exitFailure;
}

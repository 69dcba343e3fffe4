#include "app/command_line.h"
#include "app/console.h"
#include "core/pipeline/models/backbone_source.h"

#include <QApplication>

#include <clocale>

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
                "The commands need none: see apnscope --help.");
}

template <typename Arguments>
int runInApplication(const Arguments& arguments, char** argv)
{
    if constexpr (std::is_same_v<Arguments, Finished>) {
        return arguments.status;
    } else {
        constexpr bool window = std::is_same_v<Arguments, WindowArguments>;
        if constexpr (window) {
            requireDisplay();
        }
        int programNameOnly = 1; // Qt would read a file called "-style" as its own option
        const std::conditional_t<window, QApplication, QCoreApplication> application(programNameOnly, argv);
        QCoreApplication::setOrganizationName(QStringLiteral("apnscope"));
        QCoreApplication::setApplicationName(QStringLiteral("apnscope"));
        QCoreApplication::setApplicationVersion(QStringLiteral(APN_VERSION));
        // Qt has just adopted the user's locale, and with it perhaps a decimal comma in printf and strtod.
        static_cast<void>(std::setlocale(LC_NUMERIC, "C"));
        return run(arguments);
    }
}

} // namespace
} // namespace apn

int main(int argc, char** argv)
{
    try {
        apn::tuneProcess();
        return std::visit([argv](const auto& arguments) { return apn::runInApplication(arguments, argv); },
                          apn::parseCommandLine(argc, argv));
    } catch (const apn::BackboneUnavailable& error) {
        apn::printError(error.what());
        apn::printError("Then run: apnscope fetch --from FILE, with the same --model if you gave one.");
    } catch (const std::exception& error) {
        apn::printError(error.what());
    }
    return apn::exitFailure;
}

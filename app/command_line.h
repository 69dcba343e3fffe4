#pragma once

#include <cstdint>
#include <functional>

namespace apn {

/// How much of Qt a command needs.
enum class Platform : std::uint8_t {
    Console,
    Drawing, ///< fonts and widgets, and no display
    Display,
};

struct Invocation
{
    Platform platform = Platform::Console;
    std::function<int()> run; ///< gives the exit status, and may throw Error
};

/// Prints the help, the version or a usage error itself; then all that is left to run is the status.
Invocation parseCommandLine(int argc, char** argv);

} // namespace apn

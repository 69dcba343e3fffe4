#pragma once

#include "app/commands.h"

#include <variant>

namespace apn {

/// The help, the version or a usage error was printed, and the program ends with this status.
struct Finished
{
    int status = exitSuccess;
};

using Command = std::variant<Finished, WindowArguments, ExplainArguments, ScoreArguments, ExportArguments,
                             EvaluateArguments, TrainArguments, FetchArguments>;

Command parseCommandLine(int argc, char** argv);

} // namespace apn

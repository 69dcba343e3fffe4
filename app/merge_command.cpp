#include "app/commands.h"
#include "app/output/console.h"
#include "core/runs/shard.h"

#include <format>

namespace apn {

int run(const MergeArguments& arguments)
{
    Console console;
    const std::size_t images = mergeShards(arguments.runs, arguments.output, console.job());
    printResult(std::format("{}: {} images from {} shards.", printable(arguments.output.toStdString()),
                            images, arguments.runs.size()));
    return exitSuccess;
}

} // namespace apn

#include "app/commands.h"
#include "app/console.h"
#include "core/pipeline/runs/shard.h"

#include <format>

namespace apn {

int run(const MergeArguments& arguments)
{
    const std::size_t images = mergeShards(arguments.runs, arguments.output);
    printResult(std::format("{}: {} images from {} shards.", printable(arguments.output.toStdString()),
                            images, arguments.runs.size()));
    return exitSuccess;
}

} // namespace apn

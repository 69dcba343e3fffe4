#include "app/console.h"
#include "app/models/model_commands.h"
#include "core/pipeline/models/backbone_source.h"
#include "core/pipeline/models/hub_cache.h"
#include "core/pipeline/models/model_file.h"

namespace apn {

int run(const FetchArguments& arguments)
{
    const std::optional<HubFile> backbone = readModel(arguments.model).hubBackbone;
    Console console;
    if (!backbone) {
        console.job().onNotice("The model has its backbone inside, and needs no other file.");
        return exitSuccess;
    }
    if (arguments.from.isEmpty()) {
        obtainBackbone(*backbone, console.job());
    } else {
        adoptBackbone(*backbone, arguments.from);
    }
    printResult(cachePath(*backbone).toStdString());
    return exitSuccess;
}

} // namespace apn

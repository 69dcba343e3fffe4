#include "app/model_commands.h"
#include "app/output/console.h"
#include "core/model_files/backbone_source.h"
#include "core/model_files/hub_cache.h"
#include "core/model_files/model_file.h"

namespace apn {

int run(const FetchArguments& arguments)
{
    const std::optional<HubFile> backbone = readModel(arguments.model).hubBackbone;
    Console console;
    if (!backbone) {
        console.job().onNotice("The model file contains its backbone, so there is nothing to download.");
        return exitSuccess;
    }
    if (arguments.from.isEmpty()) {
        obtainFromHub(*backbone, console.job());
    } else {
        adoptBackbone(*backbone, arguments.from);
    }
    printResult(cachePath(*backbone).toStdString());
    return exitSuccess;
}

} // namespace apn

#include "app/model_commands.h"
#include "app/output/console.h"
#include "app/output/table_output.h"
#include "core/comparing/method_tables.h"
#include "ui/document/workspace_file.h"
#include "ui/exporting/method_report.h"

namespace apn {

int run(const CompareArguments& arguments)
{
    const Page page(arguments.page); // so that a wrong font or length is told at once
    MethodOptions options = arguments.options;
    options.training.datasets = {arguments.dataset};
    options.training.device = arguments.device.select();
    options.training.edits = readEdits(arguments.edits);
    Console console;
    const MethodReport report = reportOnMethods(options, arguments.folder, console.job());
    for (const Table& half : inHalves(report.table)) {
        printResult(asText(half));
    }
    writeMethodFigures(arguments.folder, report, drawMethodFigures(report.results, arguments.page));
    return report.results.refusedImages == 0 ? exitSuccess : exitFailure;
}

} // namespace apn

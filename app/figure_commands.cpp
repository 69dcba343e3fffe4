#include "app/figure_commands.h"

#include "app/output/console.h"
#include "app/user_paths.h"
#include "core/files/file_io.h"
#include "core/runs/built_in_model.h"
#include "ui/document/remaking.h"
#include "ui/exporting/choices.h"
#include "ui/exporting/export_file.h"
#include "ui/exporting/export_options.h"
#include "ui/exporting/report.h"
#include "ui/state/wiring/workspace_keeper.h"

#include <QSettings>

#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

ExportSources::Setup setupFor(const QString& model, const DeviceArguments& device, const AllTags& tags,
                              Edits edits)
{
    adoptThreads({.threads = device.threads}); // for the searches, which run no network
    return {.modelPath = model,
            .device = device.name,
            .threads = device.threads,
            .precision = device.precision,
            .runCache = runCachePath(),
            .hasTag = tagLookup(std::make_shared<const AllTags>(tags)),
            .edits = std::make_shared<const Edits>(std::move(edits))};
}

/// Before any long work, so that a wrong font or length is told at once.
void checkPage(const ExportSpec& spec)
{
    if (!isTable(spec.kind)) {
        const Page page(spec.page);
    }
}

} // namespace

ExportSources::Setup setupFor(const ExportSpec& spec, const DeviceArguments& device)
{
    return setupFor(
        spec.model.isEmpty() && !spec.rescore ? builtInModelFor(spec.inputs + spec.ood) : spec.model, device,
        spec.tagsFrom.isEmpty() ? AllTags() : readWorkspace(spec.tagsFrom).tags, readEdits(spec.editsFrom));
}

int run(const FigureArguments& arguments)
{
    ExportSpec spec = arguments.spec;
    checkPage(spec);
    std::ranges::for_each(arguments.outputs, requireWritable);
    Console console;
    const Job job = console.job();
    for (const ExportOption& option : exportOptions()) {
        if (!option.appliesTo(spec.kind) && !option.isDefaultIn(spec)) {
            job.onNotice(u"--%1 has no effect on %2."_s.arg(option.name, wordFor(spec.kind)).toStdString());
            option.reset(spec);
        }
    }
    ExportSources sources(setupFor(spec, arguments.device));
    const ExportContent content = gatherContent(spec, sources, job);
    std::ranges::for_each(textsOf(content.caveats), job.onNotice);
    for (const QString& output : arguments.outputs) {
        writeExport(output, spec, content, job);
        printResult(printable(output.toStdString()));
    }
    return exitSuccess;
}

int run(const ReportArguments& arguments)
{
    checkPage(arguments.spec);
    Console console;
    const Job job = console.job();
    ExportSources sources(setupFor(arguments.spec, arguments.device));
    const Report report = gatherReport(arguments.spec, arguments.example, sources, job);
    std::ranges::for_each(report.notes, job.onNotice);
    const std::size_t files = writeReport(arguments.folder, report, job);
    printResult(std::format("{}: {} files. Look at index.html, or compile report.tex.",
                            printable(arguments.folder.toStdString()), files));
    return exitSuccess;
}

int run(const RemakeArguments& arguments)
{
    const QString path = arguments.workspace.isEmpty()
                             ? lastWorkspacePath(QSettings(), unnamedWorkspacePath())
                             : arguments.workspace;
    const SavedWorkspace workspace = readWorkspace(path);
    if (workspace.figures.empty()) {
        throw fileError(path, u"the workspace has no figures"_s,
                        u"A workspace remembers a figure when you save it from the window's Export menu."_s);
    }
    Console console;
    const Job job = console.job();
    ExportSources sources(setupFor(arguments.spec.model.isEmpty() ? workspace.model : arguments.spec.model,
                                   arguments.device, workspace.tags, workspace.edits));
    std::vector<RemadeFigure> figures = gatherFigures(workspace, arguments.spec.tau, sources, job);
    writeFigures(figures, job);
    int status = exitSuccess;
    for (const RemadeFigure& remade : figures) {
        std::ranges::for_each(textsOf(remade.content.caveats), job.onNotice);
        if (remade.problem.empty()) {
            printResult(printable(remade.figure.output.toStdString()));
        } else {
            printError(remade.problem);
            status = exitFailure;
        }
    }
    return status;
}

} // namespace apn

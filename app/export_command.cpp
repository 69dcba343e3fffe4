#include "app/commands.h"
#include "app/output/console.h"
#include "core/files/file_io.h"
#include "core/model_files/model_file.h"
#include "core/reporting/caveats.h"
#include "core/runs/array_export.h"
#include "core/runs/built_in_model.h"
#include "core/runs/run_exposure.h"
#include "core/runs/score_export.h"
#include "core/runs/score_source.h"
#include "ui/document/workspace_file.h"

#include <format>

namespace apn {

int run(const ExportArguments& arguments)
{
    if (!isRunPath(arguments.run)) {
        throw fileError(arguments.run, QStringLiteral("this is not a run, whose name would end in .apnrun"));
    }
    ScoreSource source = readScores(arguments.run).front();
    markSeenImages(source, readModel(builtInModelFor({arguments.run})));
    requireNotAmong(arguments.output, {arguments.classes.candidates, arguments.edits});
    chooseClasses(source, arguments.classes);
    Console console;
    const Edits edits = readEdits(arguments.edits);
    edits.reportApplied(applyEdits(source, edits), console.job());
    requireNotPartOf(arguments.output, source);
    std::ranges::for_each(textsOf(caveatsOn(source)), printError);
    std::vector<ExportedImage> images;
    for (const ScoreChunk& chunk : source.set.chunks) {
        for (const ScoredImage& image : *chunk) {
            images.push_back({.set = &source.set, .image = &image, .imageFolder = source.imageFolder});
        }
    }
    std::ranges::sort(images, {},
                      [](const ExportedImage& item) -> const std::string& { return item.image->name; });
    const bool asArrays = arguments.output.endsWith(u".npz", Qt::CaseInsensitive);
    std::erase_if(images, [asArrays](const ExportedImage& item) {
        return item.image->edit == Edit::Excluded || (asArrays && !item.image->error.empty());
    });
    if (asArrays) {
        writeArrays(arguments.output, source, images, textOf(caveatsOn(source)), console.job());
    } else {
        writePredictionTable(arguments.output, images, textOf(caveatsOn(source)));
    }
    if (const auto seen = std::ranges::count_if(
            images, [](const ExportedImage& item) { return item.image->exposure != Exposure::None; });
        seen > 0) {
        printError(std::format(
            "{} of the images trained or calibrated the model. The column model_saw marks them.", seen));
    }
    printResult(std::format("{}: {} rows.", printable(arguments.output.toStdString()), images.size()));
    return exitSuccess;
}

} // namespace apn

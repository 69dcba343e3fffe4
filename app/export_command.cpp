#include "app/commands.h"
#include "app/console.h"
#include "core/pipeline/files/file_io.h"
#include "core/pipeline/runs/score_export.h"
#include "core/pipeline/runs/score_source.h"

#include <format>

namespace apn {

int run(const ExportArguments& arguments)
{
    if (!isRunPath(arguments.run)) {
        throw fileError(arguments.run, QStringLiteral("this is not a run, whose name would end in .apnrun"));
    }
    const ScoreSource source = readScores(arguments.run).front();
    if (source.isUnfinished()) {
        printError(source.unfinishedNotice());
    }
    std::vector<ExportedImage> images;
    for (const ScoreChunk& chunk : source.set.chunks) {
        for (const ScoredImage& image : *chunk) {
            images.push_back({.set = &source.set, .image = &image, .imageFolder = source.imageFolder});
        }
    }
    std::ranges::sort(images, {},
                      [](const ExportedImage& item) -> const std::string& { return item.image->name; });
    writePredictionTable(arguments.output, images);
    printResult(std::format("{}: {} rows.", printable(arguments.output.toStdString()), images.size()));
    return exitSuccess;
}

} // namespace apn

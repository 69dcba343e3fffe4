#include "app/model_commands.h"
#include "app/output/console.h"
#include "core/editing/prototype_edits.h"
#include "core/editing/teaching.h"
#include "core/editing/workshop.h"
#include "core/files/file_io.h"
#include "core/images/decode.h"
#include "core/model_files/classifiers.h"
#include "core/model_files/model_file.h"
#include "core/model_files/model_output.h"

#include <format>

namespace apn {

int run(const TeachArguments& arguments)
{
    requireModelOutput(arguments.output, arguments.model, QStringLiteral("source"));
    const std::vector<Lesson> lessons = readLessons(arguments.points);
    const auto source = std::make_shared<const Model>(readModel(arguments.model));
    for (const Lesson& lesson : lessons) {
        requireFreeName(*source, lesson.name);
    }
    const Device device = arguments.device.select();
    Console console;
    const Job job = console.job();
    const std::unique_ptr<Classifier> classifier = openClassifier(source, device, job);
    Workshop workshop(*source, placesToLook(*source, arguments.datasets), classifier->runner(), device, job);
    const bool muted = !workshop.obstacle().empty();
    const bool couldRefit = std::ranges::count(source->classes.seen, false) == 0;
    if (muted && couldRefit && !arguments.datasets.isEmpty()) {
        throw fileError(arguments.datasets.front(),
                        QStringLiteral("it does not hold the images that trained and calibrated the model"));
    }

    Model model = *source;
    std::vector<std::string> summary;
    for (const auto& [name, pointings] : lessons) {
        std::vector<Sighting> sightings;
        for (const Pointing& pointing : pointings) {
            job.advance({.stage = "Teaching", .done = std::ssize(summary), .total = std::ssize(lessons)});
            sightings.push_back(
                sightingOf(pointing, readImage(pointing.path), *source, classifier->runner()));
        }
        teach(model, name, sightings, muted);
        const auto lacking = std::ranges::count(sightings, true, &Sighting::lacks);
        summary.push_back(std::format("Taught {}, from {} points and {} images that lack it.", name,
                                      std::ssize(pointings) - lacking, lacking));
    }
    if (muted) {
        summary.push_back(workshop.obstacle() +
                          " So what was taught is muted: it has its map and its confidence, and p(x), τ and "
                          "the classes stay as they were." +
                          (couldRefit ? " To have it count, name those images with --dataset." : ""));
    } else {
        std::ranges::move(workshop.refit(model, job).summary, std::back_inserter(summary));
    }
    writeModel(arguments.output, model);
    for (const std::string& line : summary) {
        printResult(printable(line));
    }
    return exitSuccess;
}

} // namespace apn

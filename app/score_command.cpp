#include "app/commands.h"
#include "app/output/console.h"
#include "core/model_files/classifiers.h"
#include "core/model_files/model_file.h"
#include "core/runs/built_in_model.h"
#include "core/runs/scoring.h"
#include "ui/document/workspace_file.h"

#include <chrono>
#include <format>

namespace apn {

int run(const ScoreArguments& arguments)
{
    const Device device = arguments.device.select();
    const auto model =
        withCrop(std::make_shared<const Model>(readModel(
                     arguments.model.isEmpty() ? builtInModelFor({arguments.output}) : arguments.model)),
                 arguments.crop.choice);
    Console console;
    const Job job = console.job();
    const Edits edits = readEdits(arguments.edits);
    Dataset dataset = openDataset(arguments.dataset, job);
    edits.reportApplied(applyEdits(dataset, edits, model->classes.names), job);
    const DatasetSummary summary = summarise(dataset, *model);
    job.onNotice(summary.text());
    std::ranges::for_each(summary.details, job.onNotice);

    SplitChoice split = hasTestSplit(dataset) ? SplitChoice::Test : SplitChoice::Any;
    if (!arguments.split.empty()) {
        split = splitChoice(arguments.split);
    } else if (split == SplitChoice::Test && summary.training > 0) {
        job.onNotice("Scoring the test images. Use --split all for the training images too.");
    }
    if (std::ranges::none_of(dataset.images,
                             [&](const DatasetImage& image) { return isInSplit(image.split, split); })) {
        throw Error(arguments.dataset.toStdString(),
                    "no image of the split " + arguments.split + " is present");
    }

    Scoring scoring(
        dataset, split, arguments.output, model, job,
        arguments.shard == 0
            ? std::nullopt
            : std::optional(Shard{.number = arguments.shard, .count = arguments.shardCount, .split = split}),
        device.precision);
    if (scoring.info().depth.bits > 0) {
        job.onNotice(scoring.info().depth.text());
    }
    std::size_t seen = 0;
    const auto countSeen = [&](const std::vector<ScoredImage>& images) {
        seen += images.size() - std::ranges::count(images, Exposure::None, &ScoredImage::exposure);
        return images.size();
    };
    const std::size_t kept = countSeen(scoring.takeKept());
    const std::size_t pending = scoring.pendingCount();
    std::size_t unreadable = 0;
    std::string speed;
    if (pending > 0) {
        const auto classifier = openClassifier(model, device, job);
        job.onNotice("Running " + classifier->architecture() + " on " + describe(device) + ".");
        const auto start = std::chrono::steady_clock::now();
        scoring.run(classifier->runner(), ScoringPace::fastest(device), job,
                    [&](const std::vector<ScoredImage>& images) {
                        countSeen(images);
                        for (const ScoredImage& image : images) {
                            if (!image.error.empty()) {
                                ++unreadable;
                                job.onNotice(Error(image.name, image.error).what());
                            }
                        }
                    });
        const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        speed = std::format(" at {:.1f} a second", static_cast<double>(pending) / seconds.count());
    }
    if (seen > 0) {
        job.onNotice(std::format(
            "{} of the images trained or calibrated the model, and are left out of its results.", seen));
    }
    printResult(std::format("{}: {} scored{}, {} kept from before, {} unreadable.",
                            printable(arguments.output.toStdString()), pending - unreadable, speed, kept,
                            unreadable));
    return unreadable == 0 && scoring.info().unreachable == 0 && dataset.unreadableFolders.isEmpty()
               ? exitSuccess
               : exitFailure;
}

} // namespace apn

#include "app/console.h"
#include "app/models/model_commands.h"
#include "core/domain/separation.h"
#include "core/pipeline/files/file_io.h"
#include "core/pipeline/models/model_file.h"
#include "core/pipeline/training/training.h"

#include <QFileInfo>

#include <algorithm>
#include <format>

namespace apn {
namespace {

void printSummary(const TrainingResult& result)
{
    const ClassTable& classes = result.model.classes;
    printResult(
        std::format("Trained on {} images of {} classes; {} more are known by their attributes alone.",
                    result.trainingImages, std::ranges::count(classes.seen, true),
                    std::ranges::count(classes.seen, false)));
    if (const std::optional<ZeroShotAccuracy>& accuracy = result.standInAccuracy) {
        printResult(std::format(
            "γ = {:.2f}. On the images that it was chosen on: seen {:.1f}%, stand-ins for unseen "
            "{:.1f}%, H {:.1f} (averaged over classes).",
            classes.gamma, 100 * accuracy->seen, 100 * accuracy->unseen, 100 * accuracy->harmonicMean()));
    }
    if (const std::optional<Calibration>& calibration = result.model.calibration) {
        const ScoreDistribution heldOut(calibration->heldOut);
        printResult(
            std::format("τ = {:.4f}. It rejects {:.1f}% of the {} held-out images that it was set on.",
                        calibration->tau, 100 * heldOut.rejectedShare(calibration->tau), heldOut.size()));
        for (const OodScores& set : calibration->ood) {
            const ScoreDistribution ood(set.confidences);
            printResult(
                std::format("{}: τ rejects {:.1f}% of {} images; AUROC {:.4f} (in-distribution positive).",
                            printable(set.name), 100 * ood.rejectedShare(calibration->tau), ood.size(),
                            separation(heldOut, ood).auroc));
        }
    }
}

} // namespace

int run(const TrainArguments& arguments)
{
    const QFileInfo output(arguments.output);
    if (output.exists() && output == QFileInfo(arguments.backbone)) {
        throw fileError(arguments.output, QStringLiteral("the model would overwrite its own backbone file"));
    }
    requireWritable(arguments.output);
    // Passing the name through QString replaces any bytes that are not UTF-8, which JSON cannot hold.
    const QString name =
        arguments.name.empty() ? output.completeBaseName() : QString::fromStdString(arguments.name);
    const TrainingOptions options{.datasets = arguments.datasets,
                                  .oodFolders = arguments.oodFolders,
                                  .backbone = arguments.backbone,
                                  .name = name.toStdString(),
                                  .seed = arguments.seed,
                                  .falseRejection = arguments.falseRejection,
                                  .device = arguments.device.select()};
    Console console;
    const TrainingResult result = train(options, console.job());
    writeModel(arguments.output, result.model);
    printSummary(result);
    return result.refusedImages == 0 ? exitSuccess : exitFailure;
}

} // namespace apn

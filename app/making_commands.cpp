#include "app/model_commands.h"
#include "app/output/console.h"
#include "core/model_files/model_file.h"
#include "core/model_files/model_output.h"
#include "ui/document/workspace_file.h"

#include <QFileInfo>

// train, import and calibrate.

namespace apn {
namespace {

std::string modelName(const std::string& given, const QString& output)
{
    // Passing the name through QString replaces any bytes that are not UTF-8, which JSON cannot hold.
    return (given.empty() ? QFileInfo(output).completeBaseName() : QString::fromStdString(given))
        .toStdString();
}

int report(const std::vector<std::string>& summary, std::size_t refusedImages)
{
    for (const std::string& line : summary) {
        printResult(printable(line));
    }
    return refusedImages == 0 ? exitSuccess : exitFailure;
}

} // namespace

int run(const TrainArguments& arguments)
{
    TrainingOptions options = arguments.options;
    requireModelOutput(arguments.output, options.backbone, QStringLiteral("backbone file"));
    options.name = modelName(options.name, arguments.output);
    options.device = arguments.device.select();
    options.edits = readEdits(arguments.edits);
    options.statePath = trainingStatePath(arguments.output);
    Console console;
    const Job job = console.job();
    if (arguments.dryRun) {
        const TrainingPreview preview = previewTraining(options, job);
        if (preview.saved != SavedTraining::None && !options.restart) {
            job.onNotice(
                preview.saved == SavedTraining::Resumable
                    ? "The saved state would be resumed."
                    : "The saved state belongs to a different training. Add --restart to discard it.");
        }
        return report({preview.text(), previewBackbone(options, job)}, 0);
    }
    const TrainingResult result = train(options, job);
    writeModel(arguments.output, result.model);
    discardTrainingState(options.statePath);
    return report(result.summary, result.refusedImages);
}

int run(const ImportArguments& arguments)
{
    ImportOptions options = arguments.options;
    requireModelOutput(arguments.output, options.checkpoint, QStringLiteral("checkpoint"));
    options.name = modelName(options.name, arguments.output);
    options.device = arguments.device.select();
    Console console;
    const ImportResult result = importModel(options, console.job());
    writeModel(arguments.output, result.model);
    return report(result.summary, result.refusedImages);
}

int run(const CalibrateArguments& arguments)
{
    requireModelOutput(arguments.output, arguments.model, QStringLiteral("source"));
    CalibrationOptions options = arguments.options;
    options.split = arguments.split.empty() ? std::nullopt : std::optional(splitChoice(arguments.split));
    options.device = arguments.device.select();
    Model model = readModel(arguments.model);
    Console console;
    const CalibrationResult result = calibrateOn(model, options, console.job());
    writeModel(arguments.output, model);
    return report(result.summary, result.refusedImages);
}

} // namespace apn

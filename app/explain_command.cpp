#include "app/commands.h"
#include "app/output/console.h"
#include "app/output/explanation_output.h"
#include "core/base/error.h"
#include "core/datasets/archive_cache.h"
#include "core/datasets/name_matching.h"
#include "core/files/fingerprints.h"
#include "core/files/image_files.h"
#include "core/images/decode.h"
#include "core/model_files/classifiers.h"
#include "core/model_files/model_file.h"

#include <QFileInfo>

namespace apn {

int run(const ExplainArguments& arguments)
{
    const Device device = arguments.device.select();
    const auto model = std::make_shared<const Model>(readModel(arguments.model));
    const ClassChoice choice = resolveChoice(arguments.classes, model->classes.names, model->classes.seen);
    Console console;
    const Job job = console.job();
    const auto classifier = openClassifier(model, device, job);
    job.onNotice("Running " + classifier->architecture() + " on " + describe(device) + ".");

    const OutputOptions options{
        .top = static_cast<std::size_t>(arguments.top),
        .tau = arguments.tau ? arguments.tau : model->tau(),
        .maps = arguments.maps,
        .coverage = arguments.coverage,
        .why = arguments.why,
        .rival = arguments.rival.empty() ? std::nullopt
                                         : std::optional(classCalled(arguments.rival, model->classes.names))};
    int status = exitSuccess;
    const auto refuse = [&](const QString& path, const Error& error) {
        status = exitFailure;
        printError(error.inFile(path.toStdString()).what());
        if (arguments.json) {
            printResult(refusalAsJson(path.toStdString(), error.cause()));
        }
    };
    const auto describeImage = [&](const QString& path) {
        const RgbImage photo = readImage(path);
        const Explanation explanation =
            explainPhoto(photo, *model, classifier->runner(), arguments.crop, choice);
        const auto crop = [&] { return cropImage(photo, model->preprocessing, explanation.crop); };
        const auto features = [&] {
            return classifier->run(std::array{crop()}, Detail::Features).front().features;
        };
        const ExplainedImage image{
            .path = path.toStdString(),
            .explanation = explanation,
            .features = arguments.features ? features() : Array(),
            .deletion = arguments.deletion
                            ? std::optional(checkDeletion(crop(), *model, classifier->runner()))
                            : std::nullopt,
            .exposure = model->record.exposureOf(
                {.content = contentPrint(contentHash(path)), .name = namePrint(path, false)})};
        return arguments.json ? asJson(image, *model, options) : asText(image, *model, options);
    };
    Job listing = job;
    listing.onNotice = [&](const std::string& unreadableFolder) {
        status = exitFailure;
        printError(unreadableFolder);
    };
    const auto settleDepth = [&](const QStringList& paths) {
        if (const SampleDepth depth = settleSampleDepth(paths, job); depth.bits > 0) {
            job.onNotice(depth.text());
        }
    };

    settleDepth(arguments.paths); // the files among them count as one dataset
    for (const QString& argument : arguments.paths) {
        QStringList paths;
        try {
            if (const QString place = unpacked(argument, job); QFileInfo(place).isDir()) {
                paths = imagesUnder(place, listing);
                settleDepth(paths);
            } else {
                paths = {argument};
            }
        } catch (const Error& error) {
            refuse(argument, error);
        }
        for (const QString& path : paths) {
            job.throwIfStopped();
            std::string result;
            try {
                result = describeImage(path);
            } catch (const Error& error) {
                refuse(path, error);
                continue;
            }
            printResult(result);
        }
    }
    return status;
}

} // namespace apn

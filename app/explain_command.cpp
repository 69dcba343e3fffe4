#include "app/commands.h"
#include "app/console.h"
#include "app/explanation_output.h"
#include "core/domain/error.h"
#include "core/pipeline/datasets/name_matching.h"
#include "core/pipeline/explaining/explainer.h"
#include "core/pipeline/images/decode.h"
#include "core/pipeline/images/fingerprints.h"
#include "core/pipeline/images/image_files.h"
#include "core/pipeline/models/model_file.h"

#include <QFileInfo>

namespace apn {

int run(const ExplainArguments& arguments)
{
    const Device device = arguments.device.select();
    const auto model = std::make_shared<const Model>(readModel(arguments.model));
    Console console;
    const Job job = console.job();
    Explainer explainer(model, device, job);
    job.onNotice("Running " + explainer.architecture() + " on " + describe(device) + ".");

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
        const ExplainedImage image{
            .path = path.toStdString(),
            .explanation = explainer.explain(photo),
            .features = arguments.features ? explainer.features(photo) : Array(),
            .deletion = arguments.deletion ? std::optional(explainer.checkDeletion(photo)) : std::nullopt,
            .exposure = model->record.exposureOf(
                {.content = contentPrint(contentHash(path)), .name = namePrint(path, false)})};
        return arguments.json ? asJson(image, *model, options) : asText(image, *model, options);
    };
    Job listing = job;
    listing.onNotice = [&](const std::string& unreadableFolder) {
        status = exitFailure;
        printError(unreadableFolder);
    };

    for (const QString& argument : arguments.paths) {
        QStringList paths;
        try {
            paths = QFileInfo(argument).isDir() ? imagesUnder(argument, listing) : QStringList{argument};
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

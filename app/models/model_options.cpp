#include "app/models/model_commands.h"
#include "app/options.h"
#include "core/pipeline/training/training.h"

namespace apn {
namespace {

void addTrain(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand("train", "Train a model's two heads on a frozen backbone");
    auto& arguments = argumentsOf<TrainArguments>(app, chosen);
    addPaths(app, "DATASET", arguments.datasets,
             "Folders in CUB's layout. The first supplies the held-out images")
        ->required();
    addOutput(app, arguments.output, "MODEL", ".safetensors", "The model file to write");
    arguments.backbone = TrainingOptions().backbone;
    addPath(app, "--backbone", arguments.backbone,
            "A ResNet on huggingface.co or in a safetensors file; " + arguments.backbone.toStdString() +
                " by default")
        ->type_name("NAME|FILE");
    addPaths(app, "--ood", arguments.oodFolders,
             "Store the scores of every second image under it; may be repeated")
        ->allow_extra_args(false)
        ->option_text("FOLDER");
    app.add_option("--false-reject", arguments.falseRejection,
                   "The share of held-out images below τ; 0.05 by default")
        ->check(fraction())
        ->option_text("RATE");
    app.add_option("--name", arguments.name, "The name that the window shows; the file's by default");
    app.add_option("--seed", arguments.seed, "Sets the held-out images and the order of batches")
        ->option_text("N");
    addDevice(app, arguments.device);
}

void addFetch(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app =
        *parent.add_subcommand("fetch", "Put a model's backbone into the cache, for use without a network");
    auto& arguments = argumentsOf<FetchArguments>(app, chosen);
    addModel(app, arguments.model);
    addPath(app, "--from", arguments.from, "Take it from this file, and download nothing")->type_name("FILE");
}

} // namespace

void addModelCommands(CLI::App& parent, Invocation& chosen)
{
    addTrain(parent, chosen);
    addFetch(parent, chosen);
}

} // namespace apn

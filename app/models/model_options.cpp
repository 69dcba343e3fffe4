#include "app/models/model_commands.h"
#include "app/options.h"
#include "core/pipeline/models/presets.h"

namespace apn {
namespace {

void addFalseRejection(CLI::App& app, double& rate)
{
    app.add_option("--false-reject", rate, "The share of calibration images below τ; 0.05 by default")
        ->check(fraction())
        ->option_text("RATE");
}

/// What train and import have in common.
void addModelOutput(CLI::App& app, auto& arguments)
{
    addOutput(app, arguments.output, "MODEL", ".safetensors", "The model file to write");
    addPath(app, "--attributes", arguments.options.attributeTable,
            "The table of classes by attributes; by default the one in the dataset's folder")
        ->type_name("TABLE");
    addFalseRejection(app, arguments.options.falseRejection);
    app.add_option("--gamma", arguments.options.gamma,
                   "Sets γ, which is taken off each seen class's probability")
        ->check(fraction())
        ->option_text("G");
    app.add_option("--name", arguments.options.name, "The name that the window shows; the file's by default");
    addDevice(app, arguments.device);
}

CLI::Option* addPreset(CLI::App& app, std::string& preset, const std::string& help)
{
    std::vector<std::string> names(presets().size());
    std::ranges::transform(presets(), names.begin(), &Preset::name);
    return app.add_option("--preset", preset, help + "; by default the one with that many attributes")
        ->check(CLI::IsMember(names))
        ->option_text("cub|awa2|sun");
}

void addFineTuning(CLI::App& app, TrainingOptions& options)
{
    app.add_flag("--fine-tune", options.fineTune, "Then train layer2 to layer4 too; meant for a GPU");
    app.add_option_function<std::string>(
           "--recipe",
           [&options](const std::string& name) {
               options.recipe = name == "published" ? Recipe::Published : Recipe::Standard;
           },
           "published is the paper's, which always fine-tunes")
        ->check(CLI::IsMember({"standard", "published"}))
        ->option_text("standard|published");
    const CLI::Option* preset = addPreset(app, options.preset, "The published recipe's rates");
    const std::array tuningOnly{
        addPath(app, "--groups", options.groupsTable,
                "A table of each attribute's group; by default from names such as group::attribute")
            ->type_name("TABLE"),
        app.add_option("--epochs", options.epochs, "Of fine-tuning; 10 by default, and 30 as published")
            ->check(CLI::Range(1, 1000))
            ->option_text("N"),
        app.add_option("--batch-size", options.batchSize,
                       "Of fine-tuning; 32 by default, and 64 as published")
            ->check(CLI::Range(1, 4096))
            ->option_text("N")};
    app.parse_complete_callback([&options, preset, tuningOnly] {
        if (options.recipe == Recipe::Published) {
            return;
        }
        if (preset->count() > 0) {
            throw CLI::RequiresError(preset->get_name(), "--recipe published");
        }
        for (const CLI::Option* option : tuningOnly) {
            if (option->count() > 0 && !options.fineTune) {
                throw CLI::RequiresError(option->get_name(), "--fine-tune or --recipe published");
            }
        }
    });
}

void addTrain(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand("train", "Train a model, or resume its training");
    auto& arguments = argumentsOf<TrainArguments>(app, chosen);
    TrainingOptions& options = arguments.options;
    addPaths(app, "DATASET", options.datasets,
             "Class folders with a table of attributes, or CUB, AWA2 or SUN. The first supplies the held-out "
             "images")
        ->required();
    addModelOutput(app, arguments);
    addPath(app, "--backbone", options.backbone,
            "A ResNet or a DINOv2 on huggingface.co, or in a safetensors or PyTorch file; " +
                options.chosenBackbone().toStdString() + " by default, and " +
                TrainingOptions{.fineTune = true}.chosenBackbone().toStdString() + " for fine-tuning")
        ->type_name("NAME|FILE");
    addPaths(app, "--ood", options.oodFolders,
             "Store the scores of every second image under it; may be repeated")
        ->allow_extra_args(false)
        ->option_text("FOLDER");
    app.add_option("--seed", options.seed, "Sets the held-out images and the order of batches")
        ->option_text("N");
    app.add_flag("--restart", options.restart, "Discard the saved state of an unfinished training");
    app.add_flag("--dry-run", arguments.dryRun, "Check the dataset, say what would be trained, and stop");
    addFineTuning(app, options);
}

void addImport(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand("import", "Turn a checkpoint of the published code into a model");
    auto& arguments = argumentsOf<ImportArguments>(app, chosen);
    ImportOptions& options = arguments.options;
    addPath(app, "CHECKPOINT", options.checkpoint, "A file from torch.save, or safetensors")
        ->required()
        ->type_name("");
    addPath(app, "--dataset", options.dataset,
            "What it was trained on, for the names, A and the seen classes")
        ->required()
        ->type_name("DATASET");
    addModelOutput(app, arguments);
    addPreset(app, options.preset, "Sets the pooling and γ");
    app.add_option_function<std::string>(
           "--pooling",
           [&options](const std::string& name) {
               options.pooling = name == "max" ? Pooling::Maximum : Pooling::Average;
           },
           "Of the class head, in place of the preset's")
        ->check(CLI::IsMember({"max", "average"}))
        ->option_text("max|average");
    app.add_flag_callback(
        "--no-calibrate", [&options] { options.calibrate = false; },
        "Set no τ, and leave every test image to report on");
}

void addCalibrate(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand(
        "calibrate", "Fit a model's τ, p_correct and class sets on your own labelled images");
    auto& arguments = argumentsOf<CalibrateArguments>(app, chosen);
    addPath(app, "DATASET", arguments.options.dataset, "Labelled images that the model was not trained on")
        ->required()
        ->type_name("");
    addOutput(app, arguments.output, "MODEL", ".safetensors", "The model file to write");
    addModel(app, arguments.model);
    addSplit(app, arguments.split, "By default those that are neither training nor test images");
    addFalseRejection(app, arguments.options.falseRejection);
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
    addImport(parent, chosen);
    addCalibrate(parent, chosen);
    addFetch(parent, chosen);
}

} // namespace apn

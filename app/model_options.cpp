#include "app/model_commands.h"
#include "app/options.h"
#include "core/model_files/presets.h"

namespace apn {
namespace {

void addFalseRejection(CLI::App& app, double& rate)
{
    app.add_option("--false-reject", rate,
                   "The share of the calibration images that τ should reject; 0.05 by default")
        ->check(fraction())
        ->option_text("RATE");
}

void addAttributes(CLI::App& app, QString& table)
{
    addPath(app, "--attributes", table,
            "The attribute table, with a row for each class; by default the one in the dataset's folder")
        ->type_name("TABLE");
}

/// What train and import have in common.
void addModelOutput(CLI::App& app, auto& arguments)
{
    addOutput(app, arguments.output, "MODEL", ".safetensors", "The model file to write");
    addAttributes(app, arguments.options.attributeTable);
    addFalseRejection(app, arguments.options.falseRejection);
    app.add_option(
           "--gamma", arguments.options.gamma,
           "The amount γ that is subtracted from each seen class's probability, to favour unseen classes")
        ->check(fraction())
        ->option_text("G");
    app.add_option("--name", arguments.options.name,
                   "The model's name in the window; by default the name of its file");
    addDevice(app, arguments.device);
}

CLI::Option* addPreset(CLI::App& app, std::string& preset, const std::string& help)
{
    std::vector<std::string> names(presets().size());
    std::ranges::transform(presets(), names.begin(), &Preset::name);
    return app
        .add_option("--preset", preset, help + "; by default the preset with the same number of attributes")
        ->check(CLI::IsMember(names))
        ->option_text("cub|awa2|sun");
}

void addFineTuning(CLI::App& app, TrainingOptions& options)
{
    app.add_flag("--fine-tune", options.fineTune,
                 "After the heads, also train the ResNet backbone's layer2 to layer4; meant for a GPU");
    app.add_option_function<std::string>(
           "--recipe",
           [&options](const std::string& name) {
               options.recipe = name == "published" ? Recipe::Published : Recipe::Standard;
           },
           "How to train. published follows the paper, and always fine-tunes the backbone")
        ->check(CLI::IsMember({"standard", "published"}))
        ->option_text("standard|published");
    const CLI::Option* preset =
        addPreset(app, options.preset, "Which dataset's learning rates the published recipe uses");
    const std::array tuningOnly{
        addPath(app, "--groups", options.groupsTable,
                "A table of each attribute's group; by default from names such as group::attribute")
            ->type_name("TABLE"),
        app.add_option("--epochs", options.epochs,
                       "The number of fine-tuning epochs; 10 by default, or 30 with the published recipe")
            ->check(CLI::Range(1, 1000))
            ->option_text("N"),
        app.add_option("--batch-size", options.batchSize,
                       "The batch size for fine-tuning; 32 by default, or 64 with the published recipe")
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

/// What train and compare have in common.
void addTrainingChoices(CLI::App& app, TrainingOptions& options, const std::string& otherBackbone = {})
{
    app.add_flag("--discover", options.discover,
                 "Discover the prototypes in the images, even if the classes have attributes")
        ->excludes("--attributes");
    addPath(app, "--backbone", options.backbone,
            "A ResNet or a DINOv2 on huggingface.co, or in a safetensors or PyTorch file; " +
                options.chosenBackbone().toStdString() + " by default" + otherBackbone)
        ->type_name("NAME|FILE");
    addPath(app, "--backbone-prefix", options.backbonePrefix,
            "Which backbone to take from a file that holds several, such as encoder_k")
        ->type_name("PREFIX");
    app.add_option(
           "--seed", options.seed,
           "The random seed, which chooses the held-out images and the order of the batches; 0 by default")
        ->option_text("N");
}

void addTrain(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand("train", "Train a model, or resume its training");
    auto& arguments = argumentsOf<TrainArguments>(app, chosen);
    TrainingOptions& options = arguments.options;
    addPaths(app, "DATASET", options.datasets,
             "A folder with a subfolder for each class, with or without an attribute table; or CUB, AWA2 or "
             "SUN. Only the first dataset supplies held-out images")
        ->required();
    addModelOutput(app, arguments);
    addEdits(app, arguments.edits);
    addTrainingChoices(app, options,
                       ", and " + TrainingOptions{.fineTune = true}.chosenBackbone().toStdString() +
                           " for fine-tuning");
    addPaths(app, "--ood", options.oodFolders,
             "A folder of out-of-distribution images. The model stores the scores of every second one for "
             "its plots; may be repeated")
        ->allow_extra_args(false)
        ->option_text("FOLDER");
    app.add_flag("--restart", options.restart, "Discard the saved state of an unfinished training");
    app.add_flag("--dry-run", arguments.dryRun,
                 "Check the dataset and the backbone, say what would be trained, and stop");
    addCrop(app, options.crop);
    addFineTuning(app, options);
}

void addClassifierOptions(CLI::App& app, ClassifierOptions& options)
{
    addPath(app, "--classes", options.classes,
            "The classifier's classes in the order of its outputs, a name on each line; by default from its "
            "config, or else the sorted folder names")
        ->type_name("FILE");
    app.add_option(
           "--size", options.size,
           "The side of the classifier's input; by default from the network or its config, or else 224")
        ->option_text("N");
    app.add_option("--resize", options.resize,
                   "The length that the shorter side gets before the centre crop; by default from its "
                   "config, or else 256 for a size of 224")
        ->option_text("N");
    app.add_flag("--squash", options.squash,
                 "The classifier takes the whole photograph, resized to a square");
    app.add_option_function<std::string>(
           "--interpolation", [&options](const std::string& name) { options.bicubic = name == "bicubic"; },
           "How the photograph is resized; by default from its config, or else bilinear")
        ->check(CLI::IsMember({"bilinear", "bicubic"}))
        ->option_text("bilinear|bicubic");
    for (const auto& [name, target, what] : {std::tuple("--mean", &options.mean, "mean"),
                                             std::tuple("--std", &options.deviation, "deviation")}) {
        const auto store = [option = name, channels = target](const std::vector<float>& values) {
            if (values.size() != 1 && values.size() != 3) {
                throw CLI::ValidationError(option, "give one number, or one each for red, green and blue");
            }
            *channels = {values.front(), values[values.size() / 2], values.back()};
        };
        app.add_option_function<std::vector<float>>(
               name, store,
               std::string("The ") + what +
                   " that normalises red, green and blue, on a scale from 0 to 1; by default from its "
                   "config, or else ImageNet's")
            ->delimiter(',')
            ->option_text("R,G,B");
    }
    app.add_option_function<std::string>(
           "--trained-on",
           [&options](const std::string& word) {
               options.trainedOn = word == "all" ? TrainedOn::All : TrainedOn::None;
           },
           "For a dataset without a train folder: which of its images trained the classifier")
        ->check(CLI::IsMember({"all", "none"}))
        ->option_text("all|none");
}

void addImport(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand(
        "import", "Turn your own classifier, or a checkpoint of the published code, into a model");
    auto& arguments = argumentsOf<ImportArguments>(app, chosen);
    ImportOptions& options = arguments.options;
    addPath(app, "WEIGHTS", options.checkpoint,
            "A PyTorch, safetensors or ONNX file, a folder that timm or transformers has saved, or a name on "
            "huggingface.co")
        ->required()
        ->type_name("");
    addPath(app, "--dataset", options.dataset,
            "The classifier's labelled images: train is what it was trained on, and val is held out")
        ->required()
        ->type_name("DATASET");
    addModelOutput(app, arguments);
    addClassifierOptions(app, options.classifier);
    addPreset(app, options.preset, "The published model whose pooling and γ to use");
    app.add_option_function<std::string>(
           "--pooling",
           [&options](const std::string& name) {
               options.pooling = name == "max" ? Pooling::Maximum : Pooling::Average;
           },
           "The pooling of the class head, instead of the preset's")
        ->check(CLI::IsMember({"max", "average"}))
        ->option_text("max|average");
    app.add_flag_callback(
        "--no-calibrate", [&options] { options.calibrate = false; },
        "Do not set τ, so that no test image is used up and all of them can be reported on");
}

void addCalibrate(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand(
        "calibrate", "Fit a model's τ, chance of being right and class sets on your own labelled images");
    auto& arguments = argumentsOf<CalibrateArguments>(app, chosen);
    addPath(app, "DATASET", arguments.options.dataset, "Labelled images that the model was not trained on")
        ->required()
        ->type_name("");
    addOutput(app, arguments.output, "MODEL", ".safetensors", "The model file to write");
    addModel(app, arguments.model);
    addSplit(app, arguments.split,
             "Which images to fit on; by default those that are neither training nor test images");
    addFalseRejection(app, arguments.options.falseRejection);
    addDevice(app, arguments.device);
}

void addTeach(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app =
        *parent.add_subcommand("teach", "Add prototypes to a model, from a few points in photographs");
    auto& arguments = argumentsOf<TeachArguments>(app, chosen);
    addPath(app, "POINTS", arguments.points,
            "A table of name, path, x and y, in pixels. A row without x and y is an image that lacks it")
        ->required()
        ->type_name("");
    addOutput(app, arguments.output, "MODEL", ".safetensors", "The model file to write");
    addModel(app, arguments.model);
    addPaths(app, "--dataset", arguments.datasets,
             "Images that trained or calibrated the model, if they have moved. τ and the chance are fitted "
             "on them again; may be repeated")
        ->allow_extra_args(false)
        ->option_text("DATASET");
    addDevice(app, arguments.device);
}

void addCompare(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand(
        "compare", "Compare p(x) with DUQ, LDU, ensembles, dropout and others on a dataset");
    auto& arguments = argumentsOf<CompareArguments>(app, chosen, Platform::Drawing);
    TrainingOptions& training = arguments.options.training;
    addPath(app, "DATASET", arguments.dataset, "A labelled dataset, as for train")->required()->type_name("");
    addPaths(app, "--ood", training.oodFolders,
             "Folders of out-of-distribution images, each a set of its own")
        ->option_text("FOLDER…");
    addPath(app, "-o,--output", arguments.folder, "The folder for the tables and the figures")
        ->required()
        ->type_name("FOLDER");
    app.add_option("--seeds", arguments.options.seeds, "How many times each method is trained; 3 by default")
        ->check(CLI::Range(1, mostSeeds))
        ->option_text("N");
    addAttributes(app, training.attributeTable);
    addTrainingChoices(app, training);
    addEdits(app, arguments.edits);
    addPath(app, "--width", arguments.page.width, "The figures' width, as for figure; cvpr-column by default")
        ->type_name("WIDTH");
    addPath(app, "--font", arguments.page.font, "The figures' font")->type_name("NAME");
    addDevice(app, arguments.device);
}

void addFetch(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app =
        *parent.add_subcommand("fetch", "Put a model's backbone into the cache, for use without a network");
    auto& arguments = argumentsOf<FetchArguments>(app, chosen);
    addModel(app, arguments.model);
    addPath(app, "--from", arguments.from, "Copy the backbone from this file instead of downloading it")
        ->type_name("FILE");
}

} // namespace

void addModelCommands(CLI::App& parent, Invocation& chosen)
{
    addTrain(parent, chosen);
    addImport(parent, chosen);
    addCalibrate(parent, chosen);
    addTeach(parent, chosen);
    addCompare(parent, chosen);
    addFetch(parent, chosen);
}

} // namespace apn

#include "app/command_line.h"

#include "core/pipeline/models/model_file.h"
#include "core/pipeline/training/training.h"

#include <CLI/CLI.hpp>

#include <array>

namespace apn {
namespace {

CLI::Option* addPath(CLI::App& app, const std::string& name, QString& path, const std::string& help)
{
    const auto store = [&path](const std::string& text) { path = QString::fromStdString(text); };
    return app.add_option_function<std::string>(name, store, help);
}

CLI::Option* addPaths(CLI::App& app, const std::string& name, QStringList& paths, const std::string& help)
{
    const auto store = [&paths](const std::vector<std::string>& texts) {
        std::ranges::transform(texts, std::back_inserter(paths), QString::fromStdString);
    };
    return app.add_option_function<std::vector<std::string>>(name, store, help)->type_name("");
}

/// CLI::Range would let "nan" through.
CLI::Validator fraction()
{
    const auto check = [](const std::string& text) {
        bool valid = false;
        const double value = QString::fromStdString(text).toDouble(&valid);
        return valid && value >= 0 && value <= 1 ? std::string()
                                                 : text + " is not a number from 0 to 1, such as 0.65";
    };
    return {check, ""};
}

void addModel(CLI::App& app, QString& model)
{
    model = defaultModelPath();
    addPath(app, "--model", model, "A model file, in place of the built-in bird model")->type_name("MODEL");
}

void addDevice(CLI::App& app, DeviceArguments& device)
{
    const auto check = [](const std::string& text) {
        return isDeviceRequest(text) ? std::string() : text + " is not auto, cpu, cuda or cuda:N";
    };
    app.add_option("--device", device.name, "auto takes a GPU if there is one")
        ->check(check)
        ->option_text("auto|cpu|cuda[:N]");
    app.add_option("--threads", device.threads, "CPU threads; one per core by default")
        ->check(CLI::Range(1, 1024))
        ->option_text("N");
}

CLI::App& addExplain(CLI::App& parent, ExplainArguments& arguments)
{
    CLI::App& app = *parent.add_subcommand("explain", "Explain images, or all the images under a folder");
    addPaths(app, "PATH", arguments.paths, "Images or folders")->required();
    addModel(app, arguments.model);
    app.add_option("--top", arguments.top, "How many attributes to list; 3 by default")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()))
        ->option_text("K");
    app.add_option("--tau", arguments.tau, "The OOD threshold, in place of the model's own")
        ->check(fraction())
        ->option_text("T");
    CLI::Option* json = app.add_flag("--json", arguments.json, "Print one JSON object per line");
    app.add_flag("--maps", arguments.maps, "Add each listed attribute's heatmap");
    app.add_flag("--features", arguments.features, "Add the backbone's features")->needs(json);
    addDevice(app, arguments.device);
    return app;
}

CLI::App& addTrain(CLI::App& parent, TrainArguments& arguments)
{
    CLI::App& app = *parent.add_subcommand("train", "Train a model's two heads on a frozen backbone");
    addPaths(app, "DATASET", arguments.datasets,
             "Folders in CUB's layout. The first supplies the held-out images")
        ->required();
    const auto isModelName = [](const std::string& text) {
        return text.ends_with(".safetensors") ? "" : "a model's file name ends in .safetensors";
    };
    addPath(app, "-o,--output", arguments.output, "The model file to write")
        ->required()
        ->check(isModelName)
        ->type_name("MODEL");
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
    return app;
}

CLI::App& addFetch(CLI::App& parent, FetchArguments& arguments)
{
    CLI::App& app =
        *parent.add_subcommand("fetch", "Put a model's backbone into the cache, for use without a network");
    addModel(app, arguments.model);
    addPath(app, "--from", arguments.from, "Take it from this file, and download nothing")->type_name("FILE");
    return app;
}

} // namespace

Command parseCommandLine(int argc, char** argv)
{
    CLI::App app(
        "APN Scope shows how sure an image classifier is, and why. Without a command it opens the window.",
        "apnscope");
    app.set_version_flag("--version", "apnscope " APN_VERSION);
    app.require_subcommand(0, 1);

    WindowArguments window;
    ExplainArguments explain;
    TrainArguments train;
    FetchArguments fetch;
    addPaths(app, "PATH", window.paths, "Images or folders to open");
    addModel(app, window.model);
    addDevice(app, window.device);
    const std::vector<CLI::Option*> windowOptions = app.get_options();
    const std::array commands{&addExplain(app, explain), &addTrain(app, train), &addFetch(app, fetch)};

    try {
        app.parse(argc, argv);
        // "apnscope --model M explain x.jpg" must not explain with another model than M.
        for (const CLI::Option* option : windowOptions) {
            if (option->count() > 0 && !app.get_subcommands().empty()) {
                throw CLI::ValidationError(option->get_name(), "must come after the command");
            }
        }
    } catch (const CLI::ParseError& error) {
        return Finished{app.exit(error) == 0 ? exitSuccess : exitUsage};
    }
    const std::array<Command, commands.size()> arguments{explain, train, fetch};
    for (std::size_t index = 0; index < commands.size(); ++index) {
        if (commands.at(index)->parsed()) {
            return arguments.at(index);
        }
    }
    return window;
}

} // namespace apn

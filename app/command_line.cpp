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

/// The ending is required, which also keeps a slip of the hand from overwriting a photograph.
void addOutput(CLI::App& app, QString& path, const std::string& kind, const std::string& ending,
               const std::string& help)
{
    const auto check = [ending](const std::string& text) {
        const bool right =
            QString::fromStdString(text).endsWith(QString::fromStdString(ending), Qt::CaseInsensitive);
        return right ? std::string() : "give a file name that ends in " + ending;
    };
    addPath(app, "-o,--output", path, help)->required()->check(check)->type_name(kind);
}

void addSplit(CLI::App& app, std::string& split, const std::string& help)
{
    app.add_option("--split", split, help)
        ->check(CLI::IsMember({"test", "train", "all"}))
        ->option_text("test|train|all");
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

CLI::App& addScore(CLI::App& parent, ScoreArguments& arguments)
{
    CLI::App& app =
        *parent.add_subcommand("score", "Score a dataset into a run, or bring that run up to date");
    addPath(app, "PATH", arguments.dataset, "A dataset's folder, any folder of images, or a CSV of paths")
        ->required()
        ->type_name("");
    addOutput(app, arguments.output, "RUN", ".apnrun", "The run to write or to resume");
    addModel(app, arguments.model);
    addSplit(app, arguments.split, "By default the test images, or all if there are none");
    addDevice(app, arguments.device);
    return app;
}

CLI::App& addExport(CLI::App& parent, ExportArguments& arguments)
{
    CLI::App& app = *parent.add_subcommand("export", "Write a run as a table with a row per image");
    addPath(app, "RUN", arguments.run, "A run")->required()->type_name("");
    addOutput(app, arguments.output, "FILE", ".csv", "The table to write");
    return app;
}

CLI::App& addEvaluate(CLI::App& parent, EvaluateArguments& arguments)
{
    CLI::App& app = *parent.add_subcommand("evaluate", "Give accuracy, calibration and OOD metrics");
    addPath(app, "INPUT", arguments.input, "A run, or a CSV of any classifier's predictions")
        ->required()
        ->type_name("");
    addPaths(app, "--ood", arguments.ood, "Scores of out-of-distribution images; may be repeated")
        ->allow_extra_args(false)
        ->option_text("RUN|CSV");
    addSplit(app, arguments.split, "Which images count; all by default");
    app.add_option("--bins", arguments.bins, "Bins of the calibration metrics; 10 by default")
        ->check(CLI::Range(1, 10'000))
        ->option_text("M");
    CLI::Option* tau = app.add_option("--tau", arguments.tau, "The OOD threshold, in place of the run's")
                           ->check(fraction())
                           ->option_text("T");
    app.add_option("--false-reject", arguments.falseRejection, "Set τ to reject this share of INPUT")
        ->check(fraction())
        ->excludes(tau)
        ->option_text("RATE");
    app.add_option("--resamples", arguments.resamples, "Of the bootstrap; 0 gives no intervals")
        ->check(CLI::Range(0, 100'000))
        ->option_text("N");
    app.add_option("--seed", arguments.seed, "Of the bootstrap; 0 by default")->option_text("N");
    app.add_flag("--json", arguments.json, "Print one JSON object");
    return app;
}

CLI::App& addTrain(CLI::App& parent, TrainArguments& arguments)
{
    CLI::App& app = *parent.add_subcommand("train", "Train a model's two heads on a frozen backbone");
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
    ScoreArguments score;
    ExportArguments exporting;
    EvaluateArguments evaluate;
    TrainArguments train;
    FetchArguments fetch;
    addPaths(app, "PATH", window.paths, "Images, datasets, runs, tables of predictions, or a workspace");
    addModel(app, window.model);
    window.model.clear();
    addDevice(app, window.device);
    const std::vector<CLI::Option*> windowOptions = app.get_options();
    const std::array commands{&addExplain(app, explain),   &addScore(app, score), &addExport(app, exporting),
                              &addEvaluate(app, evaluate), &addTrain(app, train), &addFetch(app, fetch)};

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
    const std::array<Command, commands.size()> arguments{explain, score, exporting, evaluate, train, fetch};
    for (std::size_t index = 0; index < commands.size(); ++index) {
        if (commands.at(index)->parsed()) {
            return arguments.at(index);
        }
    }
    return window;
}

} // namespace apn

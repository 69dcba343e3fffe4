#include "app/command_line.h"

#include "app/options.h"
#include "core/runs/shard.h"

namespace apn {
namespace {

void addCoverage(CLI::App& app, double& coverage)
{
    app.add_option("--coverage", coverage,
                   "How often a class set should contain the true class; 0.9 by default")
        ->check(fraction())
        ->option_text("SHARE");
}

void addExplain(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand("explain", "Explain images, or all the images under a folder");
    auto& arguments = argumentsOf<ExplainArguments>(app, chosen);
    addPaths(app, "PATH", arguments.paths, "Images or folders")->required();
    addModel(app, arguments.model);
    app.add_option("--top", arguments.top, "How many attributes to list; 3 by default")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()))
        ->option_text("K");
    app.add_option(
           "--tau", arguments.tau,
           "The threshold τ to use instead of the model's own. Below it, an image is out of distribution")
        ->check(fraction())
        ->option_text("T");
    CLI::Option* json = app.add_flag("--json", arguments.json, "Print one JSON object per line");
    app.add_flag("--maps", arguments.maps, "Add each listed attribute's heatmap");
    app.add_flag("--features", arguments.features, "Add the backbone's features")->needs(json);
    addCoverage(app, arguments.coverage);
    CLI::Option* why = app.add_flag("--why", arguments.why,
                                    "Add how much each attribute counts for or against the predicted class");
    app.add_option("--rival", arguments.rival,
                   "The class that --why compares the predicted class with; the runner-up by default")
        ->needs(why)
        ->option_text("CLASS");
    app.add_flag("--deletion", arguments.deletion,
                 "Add the deletion check, which masks the best-matching cells and compares that with masking "
                 "random ones");
    addClassOptions(app, arguments.classes);
    addCrop(app, arguments.crop, true);
    addDevice(app, arguments.device);
}

void addList(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand("list", "Say how a dataset is understood, without scoring it");
    auto& arguments = argumentsOf<ListArguments>(app, chosen);
    ListingChoices& choices = arguments.choices;
    addPath(app, "PATH", arguments.dataset, "A dataset's folder, a zip or tar archive, or a table of images")
        ->required()
        ->type_name("");
    app.add_flag("--json", arguments.json, "Print one JSON object");
    addOutput(app, arguments.output, "FILE", ".csv",
              "Also write the images as a table, which every command and the window can open");
    app.get_option("--output")->required(false);
    app.add_option_function<std::string>(
           "--folders",
           [&choices](const std::string& word) {
               choices.folders =
                   word == "classes" ? ListingChoices::Folders::Classes : ListingChoices::Folders::Splits;
           },
           "What the dataset's top folders are. Its tables are then passed over")
        ->check(CLI::IsMember({"classes", "splits"}))
        ->option_text("classes|splits");
    addPath(app, "--label-column", choices.labelColumn, "The table's column that has the labels")
        ->option_text("NAME");
    addPath(app, "--test-split", choices.testSplit,
            "The value of the column split that marks the test images, such as a fold's number")
        ->option_text("VALUE");
    addPath(app, "--images", choices.imageFolder, "The subfolder whose images the table names")
        ->option_text("FOLDER");
    app.add_flag("--skip-multi-label", choices.skipsMultiLabel, "Give no label to an image that has several");
}

void addScore(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app =
        *parent.add_subcommand("score", "Score a dataset into a run, or bring that run up to date");
    auto& arguments = argumentsOf<ScoreArguments>(app, chosen);
    addPath(app, "PATH", arguments.dataset, "A dataset's folder, a zip or tar archive, or a table of images")
        ->required()
        ->type_name("");
    addOutput(app, arguments.output, "RUN", ".apnrun", "The run to write or to resume");
    addModel(app, arguments.model);
    arguments.model.clear();
    addCrop(app, arguments.crop);
    addEdits(app, arguments.edits);
    addSplit(app, arguments.split,
             "Which images to score; by default the test images, or all images if there is no test split");
    const auto setShard = [&arguments](const std::string& text) {
        const QString words = QString::fromStdString(text);
        arguments.shard = words.section(u'/', 0, 0).toUInt();
        arguments.shardCount = words.section(u'/', 1).toUInt();
        if (arguments.shard < 1 || arguments.shard > arguments.shardCount ||
            arguments.shardCount > mostShards) {
            throw CLI::ValidationError("--shard", text + " is not K/N, with K from 1 to N and N at most " +
                                                      std::to_string(mostShards));
        }
    };
    app.add_option_function<std::string>(
           "--shard", setShard,
           "Score only the K-th of N parts of the dataset. apnscope merge joins the parts")
        ->option_text("K/N");
    addDevice(app, arguments.device);
}

void addMerge(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand("merge", "Join the runs of a dataset's shards into one");
    auto& arguments = argumentsOf<MergeArguments>(app, chosen);
    addPaths(app, "RUN", arguments.runs, "The runs to join, one for each shard")->required();
    addOutput(app, arguments.output, "RUN", ".apnrun", "The new run");
}

void addExport(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app =
        *parent.add_subcommand("export", "Write a run as a table with a row per image, or as NumPy's arrays");
    auto& arguments = argumentsOf<ExportArguments>(app, chosen);
    addPath(app, "RUN", arguments.run, "A run")->required()->type_name("");
    addOutput(app, arguments.output, "FILE", ".csv or .npz",
              "A .csv table, or a .npz file with the logits, attribute confidences and embeddings");
    addClassOptions(app, arguments.classes);
    addEdits(app, arguments.edits);
}

void addEvaluate(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand(
        "evaluate", "Measure accuracy, calibration and out-of-distribution (OOD) detection");
    auto& arguments = argumentsOf<EvaluateArguments>(app, chosen);
    addPath(app, "INPUT", arguments.input,
            "A run, any classifier's predictions as CSV, .npy or .npz, or a dataset's folder or archive")
        ->required()
        ->type_name("");
    addPaths(app, "--ood", arguments.ood,
             "A run, table or folder of out-of-distribution images; may be repeated")
        ->allow_extra_args(false)
        ->option_text("INPUT");
    addSplit(app, arguments.split,
             "Which images count. The default, test, leaves out those that trained or calibrated the model");
    app.add_option("--bins", arguments.bins, "The number of bins for the calibration metrics; 10 by default")
        ->check(CLI::Range(1, 10'000))
        ->option_text("M");
    CLI::Option* tau = app.add_option("--tau", arguments.tau, "The threshold τ to use instead of the run's")
                           ->check(fraction())
                           ->option_text("T");
    app.add_option("--false-reject", arguments.falseRejection,
                   "Set τ so that it rejects this share of the images in INPUT")
        ->check(fraction())
        ->excludes(tau)
        ->option_text("RATE");
    app.add_option("--resamples", arguments.resamples,
                   "The number of bootstrap resamples for the 95% intervals; 0 turns the intervals off")
        ->check(CLI::Range(0, 100'000))
        ->option_text("N");
    app.add_option("--seed", arguments.seed, "The random seed of the bootstrap; 0 by default")
        ->option_text("N");
    std::vector<std::string> scores;
    std::ranges::transform(allScores(), std::back_inserter(scores),
                           [](Score score) { return std::string(infoOf(score).key); });
    app.add_option_function<std::string>(
           "--score",
           [&arguments](const std::string& key) {
               arguments.score = scoreCalled(key).value_or(Score::Confidence);
           },
           "Use another score instead of the confidence, such as p_correct or energy")
        ->check(CLI::IsMember(scores))
        ->option_text("NAME");
    addCoverage(app, arguments.coverage);
    addMappings(app, arguments.mappings);
    addEdits(app, arguments.edits);
    addClassOptions(app, arguments.classes);
    addCrop(app, arguments.crop);
    app.add_option("--deletion", arguments.deletionImages,
                   "Run the deletion check on this many images. It needs the model that scored them")
        ->check(CLI::Range(1, 1'000'000))
        ->option_text("N");
    addModel(app, arguments.model);
    arguments.model.clear();
    addDevice(app, arguments.device);
    app.add_flag("--json", arguments.json, "Print one JSON object");
}

} // namespace

Invocation parseCommandLine(int argc, char** argv)
{
    CLI::App app(
        "APN Scope shows how sure an image classifier is, and why. Without a command it opens the window.",
        "apnscope");
    app.set_version_flag("--version", "apnscope " APN_VERSION);
    app.require_subcommand(0, 1);

    WindowArguments window;
    addPaths(app, "PATH", window.paths,
             "Images, datasets, runs, tables of predictions, a workspace or a checkpoint");
    addModel(app, window.model);
    window.model.clear();
    addDevice(app, window.device);
    addMappings(app, window.mappings);
    const std::vector<CLI::Option*> windowOptions = app.get_options();

    Invocation chosen;
    for (const auto add : {addExplain, addList, addScore, addMerge, addExport, addEvaluate, addFigureCommands,
                           addModelCommands, addDescribe}) {
        add(app, chosen);
    }
    try {
        app.parse(argc, argv);
        // "apnscope --model M explain x.jpg" must not explain with another model than M.
        for (const CLI::Option* option : windowOptions) {
            if (option->count() > 0 && !app.get_subcommands().empty()) {
                throw CLI::ValidationError(option->get_name(), "must come after the command");
            }
        }
    } catch (const CLI::ParseError& error) {
        return {.run = [status = app.exit(error) == 0 ? exitSuccess : exitUsage] { return status; }};
    }
    return chosen.run ? chosen
                      : Invocation{.platform = Platform::Display, .run = [window] { return run(window); }};
}

} // namespace apn

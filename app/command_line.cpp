#include "app/command_line.h"

#include "app/options.h"
#include "core/pipeline/runs/shard.h"

namespace apn {
namespace {

void addCoverage(CLI::App& app, double& coverage)
{
    app.add_option("--coverage", coverage, "Of the conformal class sets; 0.9 by default")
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
    app.add_option("--tau", arguments.tau, "The OOD threshold, in place of the model's own")
        ->check(fraction())
        ->option_text("T");
    CLI::Option* json = app.add_flag("--json", arguments.json, "Print one JSON object per line");
    app.add_flag("--maps", arguments.maps, "Add each listed attribute's heatmap");
    app.add_flag("--features", arguments.features, "Add the backbone's features")->needs(json);
    addCoverage(app, arguments.coverage);
    CLI::Option* why = app.add_flag("--why", arguments.why, "Add the attributes' contributions to the class");
    app.add_option("--rival", arguments.rival, "What --why sets the class against; the runner-up by default")
        ->needs(why)
        ->option_text("CLASS");
    app.add_flag("--deletion", arguments.deletion,
                 "Add the confidence as the hottest cells, or random ones, are masked");
    addDevice(app, arguments.device);
}

void addScore(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app =
        *parent.add_subcommand("score", "Score a dataset into a run, or bring that run up to date");
    auto& arguments = argumentsOf<ScoreArguments>(app, chosen);
    addPath(app, "PATH", arguments.dataset, "A dataset's folder, any folder of images, or a CSV of paths")
        ->required()
        ->type_name("");
    addOutput(app, arguments.output, "RUN", ".apnrun", "The run to write or to resume");
    addModel(app, arguments.model);
    addSplit(app, arguments.split, "By default the test images, or all if there are none");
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
    app.add_option_function<std::string>("--shard", setShard, "Only the K-th of N parts, for apnscope merge")
        ->option_text("K/N");
    addDevice(app, arguments.device);
}

void addMerge(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand("merge", "Join the runs of a dataset's shards into one");
    auto& arguments = argumentsOf<MergeArguments>(app, chosen);
    addPaths(app, "RUN", arguments.runs, "Every shard's run")->required();
    addOutput(app, arguments.output, "RUN", ".apnrun", "The new run");
}

void addExport(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand("export", "Write a run as a table with a row per image");
    auto& arguments = argumentsOf<ExportArguments>(app, chosen);
    addPath(app, "RUN", arguments.run, "A run")->required()->type_name("");
    addOutput(app, arguments.output, "FILE", ".csv", "The table to write");
}

void addEvaluate(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand("evaluate", "Give accuracy, calibration and OOD metrics");
    auto& arguments = argumentsOf<EvaluateArguments>(app, chosen);
    addPath(app, "INPUT", arguments.input,
            "A run, a CSV of any classifier's predictions, or a dataset's folder")
        ->required()
        ->type_name("");
    addPaths(app, "--ood", arguments.ood, "Scores of out-of-distribution images; may be repeated")
        ->allow_extra_args(false)
        ->option_text("RUN|CSV");
    addSplit(app, arguments.split,
             "test, the default, leaves out the images that trained or calibrated the model");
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
    std::vector<std::string> scores;
    std::ranges::transform(allScores(), std::back_inserter(scores),
                           [](Score score) { return std::string(infoOf(score).key); });
    app.add_option_function<std::string>(
           "--score",
           [&arguments](const std::string& key) {
               arguments.score = scoreCalled(key).value_or(Score::Confidence);
           },
           "Take this score as the confidence, such as p_correct or energy")
        ->check(CLI::IsMember(scores))
        ->option_text("NAME");
    addCoverage(app, arguments.coverage);
    app.add_option("--deletion", arguments.deletionImages,
                   "Run the deletion check on this many images, with the model")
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
    const std::vector<CLI::Option*> windowOptions = app.get_options();

    Invocation chosen;
    for (const auto add : {addExplain, addScore, addMerge, addExport, addEvaluate, addFigureCommands,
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

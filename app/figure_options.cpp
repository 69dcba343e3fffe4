#include "app/figure_commands.h"
#include "app/options.h"
#include "ui/exporting/choices.h"
#include "ui/exporting/export_file.h"
#include "ui/exporting/export_options.h"

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Makes an Error wrong usage.
void asUsage(const std::string& name, const auto& step)
{
    try {
        step();
    } catch (const Error& error) {
        throw CLI::ValidationError(name, error.what());
    }
}

/// `setText` may throw Error.
void addOption(CLI::App& app, const ExportOption& option, const std::function<void(const QString&)>& setText)
{
    // With the other spelling, which matplotlib's users will type.
    const std::string name =
        "--" + option.name.toStdString() + (option.name == u"colour-map" ? ",--colormap" : "");
    const auto set = [setText, &option](const std::string& text) {
        asUsage("--" + option.name.toStdString(), [&] { setText(QString::fromStdString(text)); });
    };
    CLI::Option* added = nullptr;
    if (option.form == ExportOption::Form::Flag) {
        added = app.add_flag_callback(name, [set] { set({}); }, option.help);
    } else {
        added = app.add_option_function<std::string>(name, set, option.help)
                    ->option_text(option.valueName.toStdString());
        added->trigger_on_parse(option.form == ExportOption::Form::List);
    }
    added->group(option.group);
}

void addOption(CLI::App& app, ExportSpec& spec, const ExportOption& option)
{
    addOption(app, option, [&spec, &option](const QString& text) { option.set(spec, text); });
}

void addNamedOptions(CLI::App& app, ExportSpec& spec, const QString& names)
{
    for (const QString& name : names.split(u' ')) {
        addOption(app, spec, exportOption(name));
    }
}

/// The named options of the figures, for a command that has only this field of their spec.
template <typename Field>
void addOptionsOf(CLI::App& app, Field ExportSpec::* member, Field& field, const QString& names)
{
    for (const QString& name : names.split(u' ')) {
        const ExportOption& option = exportOption(name);
        addOption(app, option, [member, &field, &option](const QString& text) {
            ExportSpec spec;
            spec.*member = field;
            option.set(spec, text);
            field = spec.*member;
        });
    }
}

void requireConsistent(const ExportSpec& spec)
{
    if (spec.tau && spec.falseRejection) {
        throw CLI::ExcludesError("--tau", "--false-reject");
    }
    if (!spec.filter.tag.empty() && spec.tagsFrom.isEmpty()) {
        throw CLI::RequiresError("--tag", "--tags");
    }
    if (spec.kind == ExportKind::Similar && spec.like.isEmpty()) {
        throw CLI::RequiredError("--like");
    }
}

void addSearch(CLI::App& parent, Invocation& chosen, const char* name, ExportKind kind, const char* help)
{
    CLI::App& app = *parent.add_subcommand(name, help);
    auto& arguments = argumentsOf<FindArguments>(app, chosen);
    ExportSpec& spec = arguments.spec;
    spec.kind = kind;
    if (kind == ExportKind::Similar) {
        addPath(app, "IMAGE", spec.like, "Any image, or the name of one in a run")->required()->type_name("");
    }
    const bool readsTables = kind == ExportKind::Suspects || kind == ExportKind::Confusions;
    addPaths(app, "RUN", spec.inputs,
             readsTables ? "Runs, datasets or tables of predictions" : "Runs or datasets")
        ->required();
    app.add_flag("--json", arguments.json, "Print one JSON object per line");
    app.add_option("--top", spec.top,
                   kind == ExportKind::Similar ? "How many to list; 10 by default"
                                               : "How many to list; by default 50, and all with --json")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()))
        ->option_text("N");
    addDevice(app, arguments.device);
    const QStringList unwanted = u"top like colour-by tau-fitted-on"_s.split(u' ');
    for (const ExportOption& option : exportOptions()) {
        if (option.appliesTo(kind) && !unwanted.contains(option.name) && option.group != "Page" &&
            (readsTables || option.group != "Tables of predictions")) {
            addOption(app, spec, option);
        }
    }
    app.parse_complete_callback([&spec] { requireConsistent(spec); });
}

void addKinds(CLI::App& parent, Invocation& chosen, bool tables)
{
    CLI::App& app =
        *parent.add_subcommand(tables ? "table" : "figure", tables ? "Write a table as LaTeX, CSV or Markdown"
                                                                   : "Draw a figure for a paper");
    auto& arguments =
        argumentsOf<FigureArguments>(app, chosen, tables ? Platform::Console : Platform::Drawing);
    ExportSpec& spec = arguments.spec;
    QStringList kinds = wordsOf<ExportKind>();
    kinds.removeIf([tables](const QString& word) { return isTable(valueOf<ExportKind>(word)) != tables; });
    std::vector<std::string> words;
    std::ranges::transform(kinds, std::back_inserter(words),
                           [](const QString& word) { return word.toStdString(); });

    const auto setKind = [&spec](const std::string& word) {
        spec.kind = valueOf<ExportKind>(QString::fromStdString(word));
    };
    app.add_option_function<std::string>("KIND", setKind, kinds.join(u", ").toStdString())
        ->required()
        ->check(CLI::IsMember(words))
        ->option_text(" ");
    addPaths(
        app, "INPUT", spec.inputs,
        "Images for the kinds that explain an image; runs, tables of predictions or datasets for the others");
    addPaths(
        app, "-o,--output", arguments.outputs,
        tables ? "A .tex, .csv or .md file; may be repeated"
               : "A .pdf, .svg, .png or .tiff file, .csv for its data, or .npy for heatmaps; may be repeated")
        ->required()
        ->allow_extra_args(false)
        ->option_text("FILE");
    addDevice(app, arguments.device);
    for (const ExportOption& option : exportOptions()) {
        if (std::ranges::any_of(kinds, option.appliesTo, valueOf<ExportKind>)) {
            addOption(app, spec, option);
        }
    }
    app.parse_complete_callback([&arguments, &spec] {
        if (spec.inputs.isEmpty() && (explainsImages(spec.kind) || (spec.ood.isEmpty() && !spec.stored))) {
            throw CLI::RequiredError("INPUT");
        }
        if (comparesModels(spec.kind) && spec.against.isEmpty()) {
            throw CLI::RequiredError("--against");
        }
        requireConsistent(spec);
        for (const QString& output : std::as_const(arguments.outputs)) {
            asUsage("--output", [&] { formatOf(output, spec.kind); });
        }
    });
}

void addReport(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand(
        "report", "Write a whole set of tables and figures for a paper, with a LaTeX file and a web page");
    auto& arguments = argumentsOf<ReportArguments>(app, chosen, Platform::Drawing);
    addPaths(app, "RUN", arguments.spec.inputs, "Runs, tables of predictions or datasets")->required();
    addPath(app, "-o,--output", arguments.folder, "The folder to write into")
        ->required()
        ->type_name("FOLDER");
    addPath(app, "--example", arguments.example,
            "The image to explain; by default the correctly classified image with the median confidence")
        ->type_name("IMAGE");
    addDevice(app, arguments.device);
    addNamedOptions(
        app, arguments.spec,
        u"model tau gamma candidates candidate crop false-reject ood edits bins split no-footnote top colour-map width font font-size dpi"_s);
    addMappings(app, arguments.spec.mappings);
}

void addRemake(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand("remake", "Make a workspace's figures and tables again");
    auto& arguments = argumentsOf<RemakeArguments>(app, chosen, Platform::Drawing);
    addPath(app, "WORKSPACE", arguments.workspace,
            "A workspace file; by default the workspace that the window used last")
        ->type_name("");
    addPath(app, "--model", arguments.spec.model, "A model file to use instead of the workspace's model")
        ->type_name("MODEL");
    app.add_option("--tau", arguments.spec.tau, "The threshold τ to use instead of the workspace's")
        ->check(fraction())
        ->option_text("T");
    addDevice(app, arguments.device);
}

} // namespace

void addMappings(CLI::App& app, MappingOptions& mappings)
{
    addOptionsOf(app, &ExportSpec::mappings, mappings, u"labels class-names map values"_s);
}

void addClassOptions(CLI::App& app, ClassOptions& classes)
{
    addOptionsOf(app, &ExportSpec::classes, classes, u"gamma candidates candidate"_s);
}

void addCrop(CLI::App& app, CropWish& crop, bool withBox)
{
    addOptionsOf(app, &ExportSpec::crop, crop, withBox ? u"crop crop-box"_s : u"crop"_s);
}

void addEdits(CLI::App& app, QString& path)
{
    addOptionsOf(app, &ExportSpec::editsFrom, path, u"edits"_s);
}

void addFigureCommands(CLI::App& parent, Invocation& chosen)
{
    using enum ExportKind;
    addSearch(parent, chosen, "similar", Similar,
              "List the images that look most like one image, or like a part of it");
    addSearch(parent, chosen, "duplicates", Duplicates,
              "List the groups of exact and near copies, with those across splits first");
    addSearch(parent, chosen, "suspects", Suspects,
              "Rank the labelled images, with the likeliest wrong label first");
    addSearch(parent, chosen, "weak-spots", WeakSpots,
              "List the prototypes that go with errors or overconfidence");
    addSearch(parent, chosen, "confusion", Confusions,
              "List which classes are taken for which, and the prototypes that tell them apart");
    addSearch(parent, chosen, "map", Map,
              "Give each image a place in the plane, near those that look like it");
    addKinds(parent, chosen, false);
    addKinds(parent, chosen, true);
    addReport(parent, chosen);
    addRemake(parent, chosen);
}

} // namespace apn

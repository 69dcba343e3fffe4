#include "ui/document/workspace_file.h"

#include "core/files/file_io.h"
#include "core/files/json.h"
#include "core/files/stored_path.h"
#include "core/model_files/model_file.h"
#include "ui/exporting/choices.h"
#include "ui/exporting/export_options.h"

#include <algorithm>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qint64 maxWorkspaceBytes = qint64{512} << 20;

std::string wordOf(auto value)
{
    return wordFor(value).toStdString();
}

template <typename Enumeration>
Enumeration valueFrom(const Json& word)
{
    return valueOf<Enumeration>(QString::fromStdString(word));
}

Json toJson(std::optional<double> number)
{
    return number ? Json(*number) : Json();
}

std::optional<double> fractionFrom(const Json& json)
{
    return json.is_null() ? std::nullopt : std::optional(std::clamp(json.get<double>(), 0.0, 1.0));
}

Json toJson(const Filter& filter)
{
    return {{"confidence", {filter.confidence.low, filter.confidence.high}},
            {"verdict", wordOf(filter.verdict)},
            {"outcome", wordOf(filter.outcome)},
            {"familiarity", wordOf(filter.familiarity)},
            {"split", wordOf(filter.split)},
            {"role", wordOf(filter.role)},
            {"set", filter.set},
            {"true_class", filter.trueClass},
            {"predicted_class", filter.predictedClass},
            {"top_attribute", filter.topAttribute},
            {"name", filter.name},
            {"tag", filter.tag}};
}

Filter filterFrom(const Json& json)
{
    return {.confidence = {.low = json.at("confidence").at(0), .high = json.at("confidence").at(1)},
            .verdict = valueFrom<VerdictChoice>(json.at("verdict")),
            .outcome = valueFrom<OutcomeChoice>(json.at("outcome")),
            .familiarity = valueFrom<FamiliarityChoice>(json.at("familiarity")),
            .split = valueFrom<SplitChoice>(json.at("split")),
            .role = valueFrom<RoleChoice>(json.at("role")),
            .set = json.at("set"),
            .trueClass = json.at("true_class"),
            .predictedClass = json.at("predicted_class"),
            .topAttribute = json.at("top_attribute"),
            .name = json.at("name"),
            .tag = json.at("tag")};
}

Json toJson(const std::optional<TauFit>& fit)
{
    return fit ? Json{{"filter", toJson(fit->filter)}, {"tau", toJson(fit->tau)}, {"sets", fit->sets}}
               : Json();
}

std::optional<TauFit> fitFrom(const Json& json)
{
    if (json.is_null()) {
        return std::nullopt;
    }
    return TauFit{.filter = filterFrom(json.at("filter")),
                  .tau = fractionFrom(json.at("tau")),
                  .sets = json.at("sets")};
}

Json toJson(const TauChoice& choice)
{
    return {{"tau", toJson(choice.tau)},
            {"tau_rule", choice.rule.toStdString()},
            {"tau_fitted_on", toJson(choice.fit)}};
}

TauChoice choiceFrom(const Json& json)
{
    return {.tau = fractionFrom(json.at("tau")),
            .rule = QString::fromStdString(json.at("tau_rule")),
            .fit = fitFrom(json.at("tau_fitted_on"))};
}

Json toJson(const ColumnMapping& mapping, const QString& holder)
{
    return {{"labels", storePath(mapping.labels, holder)},
            {"class_names", storePath(mapping.classNames, holder)},
            {"map", mapping.columns.toStdString()},
            {"values", mapping.values.toStdString()}};
}

ColumnMapping mappingFrom(const Json& json, const QString& holder)
{
    if (json.is_null()) {
        return {};
    }
    return {.labels = loadPath(json.at("labels"), holder),
            .classNames = loadPath(json.at("class_names"), holder),
            .columns = columnsText(parseColumns(QString::fromStdString(json.at("map")))),
            .values = QString::fromStdString(json.at("values"))};
}

/// Its options are those of its command, without their defaults.
Json toJson(const SavedFigure& figure, const QString& holder)
{
    Json json = {{"output", storePath(figure.output, holder)},
                 {"kind", wordOf(figure.spec.kind)},
                 {"inputs", Json::array()},
                 {"options", Json::object()},
                 {"tau_fitted_on", toJson(figure.spec.tauFit)}};
    for (const QString& input : figure.spec.inputs) {
        json["inputs"].push_back(storePath(input, holder));
    }
    for (const ExportOption& option : exportOptions()) {
        for (const QString& value :
             option.isDefaultIn(figure.spec) ? QStringList() : option.get(figure.spec)) {
            json["options"][option.name.toStdString()].push_back(option.isPath() ? storePath(value, holder)
                                                                                 : Json(value.toStdString()));
        }
    }
    return json;
}

/// The file may have been deleted, or left out of a copy of the project, so its folder decides.
QString outputFrom(const Json& stored, const QString& holder)
{
    const QString beside = QDir::cleanPath(
        QFileInfo(holder).absoluteDir().filePath(QString::fromStdString(stored.at("relative"))));
    return QFileInfo(beside).dir().exists() ? beside : QString::fromStdString(stored.at("absolute"));
}

SavedFigure figureFrom(const Json& json, const QString& holder, int version)
{
    SavedFigure figure{.output = outputFrom(json.at("output"), holder),
                       .spec = {.kind = valueFrom<ExportKind>(json.at("kind")),
                                .tauFit = fitFrom(json.value("tau_fitted_on", Json()))}};
    for (const Json& input : json.at("inputs")) {
        figure.spec.inputs.append(loadPath(input, holder));
    }
    if (version < 4 && figure.spec.kind == ExportKind::Explanation) {
        figure.spec.overlay.colours = ColourMap::Viridis; // their default, which they leave out
    }
    if (version < 4 && figure.spec.kind == ExportKind::Reliability) { // likewise
        figure.spec.plot.diagram = DiagramStyle::Dots;
        figure.spec.binning.wholeRange = true;
    }
    for (const auto& [name, values] : json.at("options").items()) {
        const ExportOption& option = exportOption(name);
        for (const Json& value : values) {
            option.set(figure.spec,
                       option.isPath() ? loadPath(value, holder) : QString::fromStdString(value));
        }
    }
    return figure;
}

/// A file names the default model, so that it keeps it if the default changes. One that names none was made
/// with the small model.
QString modelFrom(const Json& stored, const QString& holder)
{
    const QString model = stored.is_null() ? smallModelPath() : loadPath(stored, holder);
    return model == defaultModelPath() ? QString() : model;
}

Json toJson(const ClassOptions& classes)
{
    Json names = Json::array();
    for (const QString& name : classes.names) {
        names.push_back(name.toStdString());
    }
    return {
        {"gamma", toJson(classes.gamma)}, {"candidates", classes.candidates.toStdString()}, {"names", names}};
}

ClassOptions classesFrom(const Json& json)
{
    ClassOptions classes{.gamma = fractionFrom(json.at("gamma")),
                         .candidates = json.at("candidates") == "seen" ? u"seen"_s : u"all"_s};
    for (const Json& name : json.at("names")) {
        classes.names.append(QString::fromStdString(name));
    }
    return classes;
}

Json toJson(const Edits& edits, const QString& holder)
{
    Json sets = Json::array();
    for (const auto& [path, images] : edits.sets) {
        Json& set = sets.emplace_back(Json{{"path", storePath(path, holder)},
                                           {"relabel", Json::object()},
                                           {"accept", Json::array()},
                                           {"exclude", Json::array()}});
        for (const auto& [name, edit] : std::map(images.begin(), images.end())) {
            if (edit.kind == Edit::Relabelled) {
                set["relabel"][name] = edit.label;
            } else {
                set[nameOf(edit.kind)].push_back(name);
            }
        }
    }
    return sets;
}

Edits editsFrom(const Json& sets, const QString& holder)
{
    Edits edits;
    for (const Json& set : sets) {
        const QString path = loadPath(set.at("path"), holder);
        for (const auto& [name, label] : set.at("relabel").items()) {
            edits.set(path, name, {.kind = Edit::Relabelled, .label = label});
        }
        for (const Edit kind : {Edit::Accepted, Edit::Excluded}) {
            for (const Json& name : set.at(nameOf(kind))) {
                edits.set(path, name, {.kind = kind});
            }
        }
    }
    return edits;
}

SavedWorkspace workspaceFrom(const Json& json, const QString& path)
{
    if (const int version = json.at("format_version"); version > workspaceFormatVersion) {
        throw fileError(
            path, u"the workspace has format version %1, which is newer than this program"_s.arg(version),
            u"Update APN Scope."_s);
    }
    SavedWorkspace workspace{
        .model = modelFrom(json.at("model"), path),
        .modelHash = json.at("model_hash"),
        .edits = editsFrom(json.value("edits", Json::array()), path),
        .filter = filterFrom(json.at("filter")),
        .sorting = {.key = valueFrom<SortKey>(json.at("sort").at("by")),
                    .descending = json.at("sort").at("descending")},
        .binning = {.count = std::clamp<std::size_t>(json.at("bins").at("count"), 1, mostBinsShown),
                    .equalCount = json.at("bins").at("equal_count"),
                    .wholeRange = json.at("bins").value("whole_range", false)},
        .classes = classesFrom(json.value("classes", toJson(ClassOptions()))),
        .threshold = choiceFrom(json),
        .tableView = json.at("table_view"),
        .layout = QByteArray::fromBase64(QByteArray::fromStdString(json.at("layout")))};
    if (json.at("format_version") < 4 && workspace.filter.split == SplitChoice::Any) {
        workspace.filter.split = Filter().split;
        workspace.showedAllSplits = true;
    }
    if (json.contains("score")) {
        workspace.score = valueFrom<Score>(json.at("score"));
    }
    for (const Json& choice : json.value("score_taus", Json::array())) {
        workspace.scoreThresholds[valueFrom<Score>(choice.at("name"))] = choiceFrom(choice);
    }
    for (const Json& set : json.at("sets")) {
        workspace.sets.push_back(
            {.path = loadPath(set.at("path"), path),
             .ood = set.at("ood").is_null() ? std::nullopt : std::optional(set.at("ood").get<bool>()),
             .imageFolder = loadPath(set.at("image_folder"), path),
             .rescore = set.value("rescore", false),
             .mapping = mappingFrom(set.value("mapping", Json()), path),
             .bitDepth = std::clamp(set.value("bit_depth", 0), 0, 16)});
    }
    for (const Json& set : json.at("tags")) {
        SetTags& tags = workspace.tags[loadPath(set.at("path"), path)];
        set.at("images").get_to(tags);
        std::erase_if(tags, [](const auto& image) { return image.second.empty(); });
    }
    // Version 1 has none.
    for (const Json& figure : json.value("figures", Json::array())) {
        workspace.figures.push_back(figureFrom(figure, path, json.at("format_version")));
    }
    return workspace;
}

} // namespace

bool isWorkspacePath(const QString& path)
{
    return path.endsWith(u".apnspace", Qt::CaseInsensitive);
}

SavedWorkspace readWorkspace(const QString& path)
{
    try {
        return workspaceFrom(parseJson(readFile(path, maxWorkspaceBytes).toStdString()), path);
    } catch (const Error& error) {
        throw error.inFile(path.toStdString());
    } catch (const Json::exception&) {
        throw fileError(path, u"this is not a workspace, or it is damaged"_s);
    }
}

Edits readEdits(const QString& path)
{
    if (path.isEmpty()) {
        return {};
    }
    return isWorkspacePath(path) ? Edits{.sets = readWorkspace(path).edits.sets, .file = path}
                                 : readEditTable(path);
}

void writeWorkspace(const QString& path, const SavedWorkspace& workspace)
{
    Json json = {
        {"format_version", workspaceFormatVersion},
        {"model", storePath(workspace.model.isEmpty() ? defaultModelPath() : workspace.model, path)},
        {"model_hash", workspace.modelHash},
        {"sets", Json::array()},
        {"tags", Json::array()},
        {"edits", toJson(workspace.edits, path)},
        {"figures", Json::array()},
        {"filter", toJson(workspace.filter)},
        {"sort", {{"by", wordOf(workspace.sorting.key)}, {"descending", workspace.sorting.descending}}},
        {"bins",
         {{"count", workspace.binning.count},
          {"equal_count", workspace.binning.equalCount},
          {"whole_range", workspace.binning.wholeRange}}},
        {"classes", toJson(workspace.classes)},
        {"table_view", workspace.tableView},
        {"layout", workspace.layout.toBase64().toStdString()}};
    json.update(toJson(workspace.threshold));
    if (workspace.score != Score::Confidence) {
        json["score"] = wordOf(workspace.score);
    }
    for (const auto& [score, choice] : workspace.scoreThresholds) {
        json["score_taus"].emplace_back(toJson(choice))["name"] = wordOf(score);
    }
    for (const SetRequest& set : workspace.sets) {
        json["sets"].push_back({{"path", storePath(set.path, path)},
                                {"ood", set.ood ? Json(*set.ood) : Json()},
                                {"image_folder", storePath(set.imageFolder, path)},
                                {"rescore", set.rescore}});
        if (set.bitDepth > 0) {
            json["sets"].back()["bit_depth"] = set.bitDepth;
        }
        if (set.mapping != ColumnMapping()) {
            json["sets"].back()["mapping"] = toJson(set.mapping, path);
        }
    }
    for (const auto& [set, images] : workspace.tags) {
        json["tags"].push_back({{"path", storePath(set, path)}, {"images", images}});
    }
    for (const SavedFigure& figure : workspace.figures) {
        json["figures"].push_back(toJson(figure, path));
    }
    writeFile(path, json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
}

} // namespace apn

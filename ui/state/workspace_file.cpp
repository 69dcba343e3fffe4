#include "ui/state/workspace_file.h"

#include "core/pipeline/files/file_io.h"
#include "core/pipeline/files/json.h"
#include "core/pipeline/files/stored_path.h"

#include <algorithm>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr qint64 maxWorkspaceBytes = qint64{512} << 20;

/// The words that stand for an enumeration's values in the file, in its order.
using Words = std::initializer_list<const char*>;
const Words outcomes{"any", "right", "wrong", "unreadable"};
const Words verdicts{"any", "accepted", "rejected", "near"};
const Words familiarities{"any", "seen", "unseen"};
const Words splits{"any", "train", "test"};
const Words roles{"any", "in", "ood"};
const Words sortKeys{"name",          "confidence", "outcome", "true_class", "predicted_class",
                     "top_attribute", "split",      "set",     "tags"};

const char* wordFor(auto value, Words words)
{
    return std::data(words)[static_cast<std::size_t>(value)];
}

template <typename Enumeration>
Enumeration valueOf(const Json& word, Words words)
{
    const auto* const found = std::ranges::find(words, word.get<std::string>());
    if (found == words.end()) {
        throw Error({}, "the workspace has the unknown value " + word.dump());
    }
    return static_cast<Enumeration>(found - words.begin());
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
            {"verdict", wordFor(filter.verdict, verdicts)},
            {"outcome", wordFor(filter.outcome, outcomes)},
            {"familiarity", wordFor(filter.familiarity, familiarities)},
            {"split", wordFor(filter.split, splits)},
            {"role", wordFor(filter.role, roles)},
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
            .verdict = valueOf<VerdictChoice>(json.at("verdict"), verdicts),
            .outcome = valueOf<OutcomeChoice>(json.at("outcome"), outcomes),
            .familiarity = valueOf<FamiliarityChoice>(json.at("familiarity"), familiarities),
            .split = valueOf<SplitChoice>(json.at("split"), splits),
            .role = valueOf<RoleChoice>(json.at("role"), roles),
            .set = json.at("set"),
            .trueClass = json.at("true_class"),
            .predictedClass = json.at("predicted_class"),
            .topAttribute = json.at("top_attribute"),
            .name = json.at("name"),
            .tag = json.at("tag")};
}

SavedWorkspace workspaceFrom(const Json& json, const QString& path)
{
    constexpr std::size_t mostBins = 100;
    if (const int version = json.at("format_version"); version > workspaceFormatVersion) {
        throw fileError(
            path, u"the workspace has format version %1, which is newer than this program"_s.arg(version),
            u"Update APN Scope."_s);
    }
    SavedWorkspace workspace{
        .model = loadPath(json.at("model"), path),
        .modelHash = json.at("model_hash"),
        .filter = filterFrom(json.at("filter")),
        .sorting = {.key = valueOf<SortKey>(json.at("sort").at("by"), sortKeys),
                    .descending = json.at("sort").at("descending")},
        .binning = {.count = std::clamp<std::size_t>(json.at("bins").at("count"), 1, mostBins),
                    .equalCount = json.at("bins").at("equal_count")},
        .tau = fractionFrom(json.at("tau")),
        .tauRule = QString::fromStdString(json.at("tau_rule")),
        .tableView = json.at("table_view"),
        .layout = QByteArray::fromBase64(QByteArray::fromStdString(json.at("layout")))};
    if (const Json& fit = json.at("tau_fitted_on"); !fit.is_null()) {
        workspace.fit = {.filter = filterFrom(fit.at("filter")),
                         .tau = fractionFrom(fit.at("tau")),
                         .sets = fit.at("sets")};
    }
    for (const Json& set : json.at("sets")) {
        workspace.sets.push_back(
            {.path = loadPath(set.at("path"), path),
             .ood = set.at("ood").is_null() ? std::nullopt : std::optional(set.at("ood").get<bool>()),
             .imageFolder = loadPath(set.at("image_folder"), path)});
    }
    for (const Json& set : json.at("tags")) {
        SetTags& tags = workspace.tags[loadPath(set.at("path"), path)];
        set.at("images").get_to(tags);
        std::erase_if(tags, [](const auto& image) { return image.second.empty(); });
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

void writeWorkspace(const QString& path, const SavedWorkspace& workspace)
{
    Json json = {
        {"format_version", workspaceFormatVersion},
        {"model", storePath(workspace.model, path)},
        {"model_hash", workspace.modelHash},
        {"sets", Json::array()},
        {"tags", Json::array()},
        {"filter", toJson(workspace.filter)},
        {"sort",
         {{"by", wordFor(workspace.sorting.key, sortKeys)}, {"descending", workspace.sorting.descending}}},
        {"bins", {{"count", workspace.binning.count}, {"equal_count", workspace.binning.equalCount}}},
        {"tau", toJson(workspace.tau)},
        {"tau_rule", workspace.tauRule.toStdString()},
        {"tau_fitted_on", nullptr},
        {"table_view", workspace.tableView},
        {"layout", workspace.layout.toBase64().toStdString()}};
    if (const std::optional<BrowseState::Fit>& fit = workspace.fit) {
        json["tau_fitted_on"] = {
            {"filter", toJson(fit->filter)}, {"tau", toJson(fit->tau)}, {"sets", fit->sets}};
    }
    for (const SetRequest& set : workspace.sets) {
        json["sets"].push_back({{"path", storePath(set.path, path)},
                                {"ood", set.ood ? Json(*set.ood) : Json()},
                                {"image_folder", storePath(set.imageFolder, path)}});
    }
    for (const auto& [set, images] : workspace.tags) {
        json["tags"].push_back({{"path", storePath(set, path)}, {"images", images}});
    }
    writeFile(path, json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
}

} // namespace apn

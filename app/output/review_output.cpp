#include "app/output/review_output.h"

#include "app/output/console.h"
#include "core/base/names.h"
#include "core/reporting/score_tables.h"
#include "core/sets/score_comparison.h"

namespace apn {
namespace {

OrderedJson asJson(const ScoreQuality& quality, const Analysis& analysis)
{
    OrderedJson json = {{"error_auroc", jsonOf(quality.errorAuroc)},
                        {"aurc", jsonOf(quality.aurc)},
                        {"ece", jsonOf(quality.ece)},
                        {"smooth_ece", jsonOf(quality.smoothEce)},
                        {"brier", jsonOf(quality.brier)},
                        {"ood", OrderedJson::array()}};
    for (std::size_t set = 0; set < quality.ood.size(); ++set) {
        if (const std::optional<Separation>& values = quality.ood[set]) {
            json["ood"].push_back({{"name", analysis.ood[set].name},
                                   {"auroc", values->auroc},
                                   {"average_precision", values->averagePrecision},
                                   {"fpr_at_95_tpr", values->fprAt95}});
        }
    }
    return json;
}

OrderedJson asJson(const Audit& audit)
{
    OrderedJson attributes = OrderedJson::array();
    for (const PrototypeAudit& prototype : audit.prototypes) {
        OrderedJson patches = OrderedJson::array();
        for (const auto& [entry, peak] : prototype.patches) {
            patches.push_back({{"dataset", audit.analysis->ranking->sets[entry->set].name},
                               {"path", entry->image->name},
                               {"confidence", peak.confidence},
                               {"at", {peak.at.x, peak.at.y}}});
        }
        attributes.push_back({{"name", prototype.name},
                              {"supplies", jsonOf(prototype.supplies.share())},
                              {"supplies_count", prototype.supplies.hits},
                              {"true_of_class", jsonOf(prototype.trueOfClass.share())},
                              {"lets_ood_through", jsonOf(prototype.letsOodThrough.share())},
                              {"on_part", jsonOf(prototype.onPart.share())},
                              {"patches", patches}});
    }
    return {{"top3_true", jsonOf(audit.topTrue.share())},
            {"top3_true_shuffled", jsonOf(audit.topTrueShuffled)},
            {"top3_margin", jsonOf(audit.margin())},
            {"top3_on_part", jsonOf(audit.topOnPart.share())},
            {"top3_without_part", jsonOf(audit.topWithoutPart())},
            {"attributes", attributes}};
}

/// In aligned columns under a title. It is empty for a table of one row, which compares nothing.
std::string inColumns(const std::string& title, const Table& table)
{
    if (table.rows.size() < 2) {
        return {};
    }
    QStringList lines(std::ssize(table.rows) + 1, QStringLiteral("\n"));
    for (const std::size_t index : table.shownColumns()) {
        const TableColumn& column = table.columns[index];
        QStringList cells{QString::fromStdString(printable(column.group + ' ' + column.heading)).trimmed()};
        for (const std::vector<TableCell>& row : table.rows) {
            cells.append(QString::fromStdString(printable(row[index].shown)));
        }
        const qsizetype width = std::ranges::max(cells, {}, &QString::size).size();
        for (qsizetype line = 0; line < lines.size(); ++line) {
            lines[line] += u"  " + (table.isNumeric(index) ? cells[line].rightJustified(width)
                                                           : cells[line].leftJustified(width));
        }
    }
    return "\n\n" + title + lines.join(QString()).toStdString() + "\n  " + printable(table.note);
}

} // namespace

void addReview(OrderedJson& object, const Review& review)
{
    const Analysis& analysis = *review.input.analysis;
    object["p_correct"] = nullptr;
    for (const ScoreQuality& quality :
         compareScores(analysis, allScores(), review.bins, {}, review.threads)) {
        const ScoreDefinition& info = infoOf(quality.score);
        object["scores"][std::string(info.key)] = asJson(quality, analysis);
        object["scores"][std::string(info.key)]["definition"] = info.definition;
        if (quality.score == Score::Chance) {
            object["p_correct"] = asJson(quality, analysis);
        }
    }
    const Recalibration* fitted = recalibrationOf(review.input);
    if (fitted != nullptr && !object["p_correct"].is_null()) {
        object["p_correct"].update({{"method", infoOf(fitted->best).key}, {"fitted_on", fitted->origin}});
    } else if (temperatureOf(review.input) && !object["p_correct"].is_null()) {
        object["p_correct"].update({{"method", infoOf(Score::Temperature).key},
                                    {"fitted_on", "the other four fifths of the table's labelled rows"}});
    }
    object["temperature"] =
        fitted != nullptr ? OrderedJson(fitted->temperature) : jsonOf(temperatureOf(review.input));
    object["class_sets"] = review.classSets ? OrderedJson{{"target", review.coverage},
                                                          {"coverage", review.classSets->coverage},
                                                          {"mean_size", review.classSets->meanSize}}
                                            : OrderedJson();
    object["prototypes"] = review.audit.prototypes.empty() ? OrderedJson() : asJson(review.audit);
    object["deletion"] = nullptr;
    if (review.deletion) {
        object["deletion"] = asJson(*review.deletion);
        object["deletion"]["n"] = review.deletionImages;
    }
}

std::string asText(const Review& review)
{
    constexpr std::size_t mostPrototypes = 10;
    std::string text = inColumns("Scores", scoreTable({&review.input, 1}, {}, review.threads));
    if (review.input.analysis->ranking->has(Score::Chance)) {
        text += inColumns("Recalibration",
                          recalibrationTable({&review.input, 1}, review.bins, {}, review.threads));
    }
    if (review.classSets) {
        text += std::format(
            "\n\nClass sets for {:g}% coverage\n  {:.1f}% hold the true class. Their mean size is {:.1f}.",
            100 * review.coverage, 100 * review.classSets->coverage, review.classSets->meanSize);
        if (recalibrationOf(review.input) == nullptr) {
            text += " Each fifth of the images gets the cut that was set on the others.";
        }
    }
    Audit busiest = review.audit;
    sortBySupply(busiest);
    busiest.prototypes.resize(std::min(busiest.prototypes.size(), mostPrototypes));
    text +=
        inColumns("The attributes that are most often an image's best match", prototypeTable({&busiest, 1}));
    if (const std::string summary = summaryOf(busiest); !summary.empty()) {
        text += "\n  " + summary;
    }
    if (review.deletion) {
        text += std::format("\n\nThe mean of {} images{}", review.deletionImages, asText(*review.deletion));
    }
    return text;
}

} // namespace apn

#include "app/review_output.h"

#include "app/console.h"
#include "app/shared_output.h"
#include "core/domain/error.h"
#include "core/domain/names.h"
#include "core/domain/score_comparison.h"
#include "core/pipeline/explaining/explainer.h"
#include "core/pipeline/images/decode.h"
#include "core/pipeline/models/model_file.h"
#include "core/pipeline/models/model_hash.h"
#include "core/reporting/score_tables.h"

namespace apn {
namespace {

using Json = nlohmann::ordered_json;

/// On images at even steps of confidence.
std::vector<DeletionCheck> checkDeletions(const ScoredInput& input, const EvaluateArguments& arguments,
                                          const Job& job)
{
    const auto model = std::make_shared<const Model>(
        readModel(arguments.model.isEmpty() ? defaultModelPath() : arguments.model));
    if (modelHash(*model) != input.sources.front().modelHash) {
        throw Error(arguments.input.toStdString(),
                    "the deletion check needs a run, and the model that made it",
                    "Name the model with --model.");
    }
    std::vector<const Entry*> inside = input.analysis->counted;
    std::erase_if(inside, [&](const Entry* entry) { return input.sources[entry->set].set.ood; });

    Explainer explainer(model, arguments.device.select(), job);
    const std::size_t count = std::min(arguments.deletionImages, inside.size());
    Progress progress{.stage = "Masking cells", .total = static_cast<std::int64_t>(count)};
    std::vector<DeletionCheck> checks;
    for (job.advance(progress); progress.done < progress.total; ++progress.done, job.advance(progress)) {
        const Entry& entry = *inside[((2 * checks.size()) + 1) * inside.size() / (2 * count)];
        checks.push_back(explainer.checkDeletion(readImage(input.sources[entry.set].pathOf(*entry.image))));
    }
    return checks;
}

Json asJson(const ScoreQuality& quality, const Analysis& analysis)
{
    Json json = {{"error_auroc", jsonOf(quality.errorAuroc)},
                 {"aurc", jsonOf(quality.aurc)},
                 {"ece", jsonOf(quality.ece)},
                 {"smooth_ece", jsonOf(quality.smoothEce)},
                 {"brier", jsonOf(quality.brier)},
                 {"ood", Json::array()}};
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

Json asJson(const Audit& audit)
{
    Json attributes = Json::array();
    for (const PrototypeAudit& prototype : audit.prototypes) {
        Json patches = Json::array();
        for (const auto& [entry, peak] : prototype.patches) {
            patches.push_back({{"dataset", audit.analysis->catalogue->sets[entry->set].name},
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

Review reviewOf(const ScoredInput& input, const EvaluateArguments& arguments, const Job& job)
{
    Review review{
        .input = input, .bins = arguments.bins, .audit = auditOf(input, job), .coverage = arguments.coverage};
    const Recalibration* recalibration = recalibrationOf(input);
    if (const std::optional<ClassProbabilities> softmax =
            recalibration != nullptr ? readClassProbabilities(*input.analysis, runPathsOf(input.sources))
                                     : std::nullopt) {
        std::vector<bool> seen;
        for (const Familiarity familiarity : input.sources.front().set.vocabulary.familiarity) {
            seen.push_back(familiarity == Familiarity::Seen);
        }
        review.classSets =
            measureClassSets(*softmax, cutsFor(recalibration->classSets, review.coverage), seen);
    }
    if (arguments.deletionImages > 0) {
        const std::vector<DeletionCheck> checks = checkDeletions(input, arguments, job);
        review.deletion = meanOf(checks);
        review.deletionImages = checks.size();
    }
    return review;
}

void addReview(Json& object, const Review& review)
{
    const Analysis& analysis = *review.input.analysis;
    object["p_correct"] = nullptr;
    for (const ScoreQuality& quality : compareScores(analysis, allScores(), review.bins)) {
        const ScoreInfo& info = infoOf(quality.score);
        object["scores"][std::string(info.key)] = asJson(quality, analysis);
        object["scores"][std::string(info.key)]["definition"] = info.definition;
        if (quality.score == Score::Chance) {
            object["p_correct"] = asJson(quality, analysis);
        }
    }
    if (const Recalibration* fitted = recalibrationOf(review.input);
        fitted != nullptr && !object["p_correct"].is_null()) {
        object["p_correct"].update({{"method", infoOf(fitted->best).key}, {"fitted_on", fitted->origin}});
    }
    object["class_sets"] = review.classSets ? Json{{"target", review.coverage},
                                                   {"coverage", review.classSets->coverage},
                                                   {"mean_size", review.classSets->meanSize}}
                                            : Json();
    object["prototypes"] = review.audit.prototypes.empty() ? Json() : asJson(review.audit);
    object["deletion"] = nullptr;
    if (review.deletion) {
        object["deletion"] = asJson(*review.deletion);
        object["deletion"]["n"] = review.deletionImages;
    }
}

std::string asText(const Review& review)
{
    constexpr std::size_t mostPrototypes = 10;
    std::string text = inColumns("Scores", scoreTable({&review.input, 1}, {}));
    if (review.input.analysis->catalogue->has(Score::Chance)) {
        text += inColumns("Recalibration", recalibrationTable({&review.input, 1}, review.bins, {}));
    }
    if (review.classSets) {
        text += std::format(
            "\n\nClass sets for {:g}% coverage\n  {:.1f}% hold the true class. Their mean size is {:.1f}.",
            100 * review.coverage, 100 * review.classSets->coverage, review.classSets->meanSize);
    }
    Audit busiest = review.audit;
    sortBySupply(busiest);
    busiest.prototypes.resize(std::min(busiest.prototypes.size(), mostPrototypes));
    text += inColumns("The prototypes that supply the confidence most often", prototypeTable({&busiest, 1}));
    if (const std::string summary = summaryOf(busiest); !summary.empty()) {
        text += "\n  " + summary;
    }
    if (review.deletion) {
        text += std::format("\n\nThe mean of {} images{}", review.deletionImages, asText(*review.deletion));
    }
    return text;
}

} // namespace apn

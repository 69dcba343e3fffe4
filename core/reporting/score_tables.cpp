#include "core/reporting/score_tables.h"

#include "core/base/names.h"
#include "core/sets/score_comparison.h"

#include <algorithm>
#include <format>

namespace apn {
namespace {

Table startedTable(std::size_t inputs)
{
    return {.columns = {{.key = "dataset", .heading = inputs > 1 ? "Dataset" : ""},
                        {.key = "score", .heading = "Score"}}};
}

std::vector<TableCell>& addRow(Table& table, const ScoredInput& input, Score score)
{
    const ScoreDefinition& info = infoOf(score);
    return table.rows.emplace_back(std::vector{textCell(input.analysis->inName),
                                               textCell(std::string(info.name), std::string(info.key))});
}

std::string storedNote(const Analysis& analysis)
{
    if (!analysis.inStored) {
        return {};
    }
    return std::format(" These are the model's stored images{}, on which its chances were fitted.",
                       countsStandIns(analysis) ? " and its stand-ins for unseen classes" : "");
}

} // namespace

Table scoreTable(std::span<const ScoredInput> inputs, const Job& job, std::size_t threads)
{
    Table table = startedTable(inputs.size());
    table.note =
        "AUROC for telling right classes from wrong ones, and in-distribution images from each OOD set, "
        "with ties as one half. AURC is the mean error among the most confident images. FPR is the "
        "percentage of OOD images accepted where 95% of in-distribution ones are.";
    table.columns.push_back({.key = "error_auroc", .heading = "AUROC", .group = "Errors"});
    table.columns.push_back({.key = "aurc", .heading = "AURC", .group = "Errors"});
    for (const ScoredInput& input : inputs) {
        std::vector<std::size_t> columns;
        for (std::size_t set = 0; set < input.analysis->ood.size(); ++set) {
            const std::string name = oodName(input, set);
            columns.push_back(std::ranges::find(table.columns, "auroc_" + name, &TableColumn::key) -
                              table.columns.begin());
            if (columns.back() == table.columns.size()) {
                table.columns.push_back({.key = "auroc_" + name, .heading = "AUROC", .group = name});
                table.columns.push_back({.key = "fpr_at_95_tpr_" + name, .heading = "FPR", .group = name});
            }
        }
        for (const ScoreQuality& quality :
             compareScores(*input.analysis, comparedScores(), 1, job, threads)) {
            std::vector<TableCell>& row = addRow(table, input, quality.score);
            row.insert(row.end(), {numberCell(quality.errorAuroc, 3), numberCell(quality.aurc, 3)});
            row.resize(table.columns.size());
            for (std::size_t set = 0; set < columns.size(); ++set) {
                if (const std::optional<Separation>& values = quality.ood[set]) {
                    row[columns[set]] = numberCell(values->auroc);
                    row[columns[set] + 1] = percentCell(values->fprAt95);
                }
            }
        }
        table.note += storedNote(*input.analysis);
    }
    for (std::vector<TableCell>& row : table.rows) {
        row.resize(table.columns.size());
    }
    return table;
}

Table recalibrationTable(std::span<const ScoredInput> inputs, std::size_t bins, const Job& job,
                         std::size_t threads)
{
    constexpr std::array scores{Score::Confidence,  Score::Isotonic, Score::Logistic, Score::ClassProbability,
                                Score::Temperature, Score::Combined, Score::Chance};
    Table table = startedTable(inputs.size());
    table.note =
        std::format("ECE uses {} equal-width bins (lo, hi], and smooth ECE none. The Brier score is the mean "
                    "squared error. AUROC is for telling right classes from wrong ones.",
                    bins);
    table.columns.insert(table.columns.end(), {{.key = "n"},
                                               {.key = "ece", .heading = "ECE"},
                                               {.key = "smooth_ece", .heading = "Smooth"},
                                               {.key = "brier", .heading = "Brier"},
                                               {.key = "error_auroc", .heading = "AUROC"}});
    for (const ScoredInput& input : inputs) {
        for (const ScoreQuality& quality : compareScores(*input.analysis, scores, bins, job, threads)) {
            if (quality.labelled > 0) {
                std::vector<TableCell>& row = addRow(table, input, quality.score);
                row.insert(row.end(), {countCell(quality.labelled), numberCell(quality.ece, 3),
                                       numberCell(quality.smoothEce, 3), numberCell(quality.brier, 3),
                                       numberCell(quality.errorAuroc, 3)});
            }
        }
        if (const Recalibration* fitted = recalibrationOf(input)) {
            table.note += std::format(" The chance of being right is “{}”, fitted on {}.",
                                      infoOf(fitted->best).name, fitted->origin);
        } else if (const std::optional<double> temperature = temperatureOf(input)) {
            table.note += std::format(
                " The chance of being right is the softmax at a temperature of about {:.3f}. Each "
                "fifth of the images gets the temperature that was fitted on the others.",
                *temperature);
        }
        table.note += storedNote(*input.analysis);
    }
    return table;
}

Audit auditOf(const ScoredInput& input, const Job& job)
{
    const bool ofConfidence = input.analysis->ranking->score == Score::Confidence || input.sources.empty();
    return auditPrototypes(input.analysis, ofConfidence ? input.tau : input.sources.front().tau,
                           runPathsOf(input.sources), job);
}

std::string summaryOf(const Audit& audit)
{
    std::string text;
    if (const std::optional<double> share = audit.topTrue.share()) {
        text = std::format(
            "{:.1f}% of top-3 attributes are true of the class, which is {:.1f} points more than with "
            "shuffled labels.",
            100 * *share, 100 * audit.margin().value_or(0));
    }
    if (const std::optional<double> share = audit.topOnPart.share()) {
        text += std::format(
            "{}{:.1f}% of top-3 peaks are on their part; {:.1f}% have no visible part and are left out.",
            text.empty() ? "" : " ", 100 * *share, 100 * audit.topWithoutPart().value_or(0));
    }
    return text;
}

Table prototypeTable(std::span<const Audit> audits)
{
    Table table{.columns = {{.key = "dataset", .heading = audits.size() > 1 ? "Dataset" : ""},
                            {.key = "attribute", .heading = "Attribute"},
                            {.key = "supplies_count"},
                            {.key = "supplies", .heading = "Supplies"},
                            {.key = "true_of_class", .heading = "True"},
                            {.key = "lets_ood_through", .heading = "OOD"},
                            {.key = "on_part", .heading = "On part"},
                            {.key = "best_image"},
                            {.key = "best_confidence"}},
                .note =
                    "In percent. Supplies: in-distribution images whose best match is this attribute. True: "
                    "those of them whose class has the attribute at 50% or more. OOD: OOD images that τ "
                    "accepts with this attribute as their best match. On "
                    "part: images in which its peak is within a seventh of the crop's side of its part, "
                    "among those where that part is visible."};
    for (const Audit& audit : audits) {
        for (const PrototypeAudit& prototype : audit.prototypes) {
            const Patch* best = prototype.patches.empty() ? nullptr : &prototype.patches.front();
            table.rows.push_back({textCell(audit.analysis->inName),
                                  textCell(readableAttribute(prototype.name), prototype.name),
                                  countCell(prototype.supplies.hits), percentCell(prototype.supplies.share()),
                                  percentCell(prototype.trueOfClass.share()),
                                  percentCell(prototype.letsOodThrough.share()),
                                  percentCell(prototype.onPart.share()),
                                  textCell(best != nullptr ? best->entry->image->name : ""),
                                  best != nullptr ? numberCell(best->peak.confidence) : TableCell()});
        }
    }
    return table;
}

} // namespace apn

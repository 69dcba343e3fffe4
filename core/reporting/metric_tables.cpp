#include "core/reporting/metric_tables.h"

#include "core/base/names.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <utility>

namespace apn {
namespace {

constexpr std::size_t anyBins = 10; // for tables without a binned metric

TableCell cellOf(const Measurements& values, const MetricKey& key)
{
    const auto found = values.find(key);
    return metricCell(key.metric, found == values.end() ? std::nullopt : std::optional(found->second.value));
}

TableColumn columnOf(Metric metric, const std::string& heading, const std::string& group = {})
{
    return {.key = std::string(infoOf(metric).key), .heading = heading, .group = group};
}

TableColumn datasetColumn()
{
    return {.key = "dataset", .heading = "Dataset"};
}

std::string binsNote(std::size_t bins)
{
    return std::format(
        "ECE, MCE and SCE use {0} equal-width bins (lo, hi], and ACE {0} ranges of equal count.", bins);
}

} // namespace

TableCell metricCell(Metric metric, std::optional<double> value)
{
    return infoOf(metric).isShare ? percentCell(value) : numberCell(value);
}

TableCell metricNameCell(Metric metric)
{
    const MetricInfo& info = infoOf(metric);
    return textCell(std::string(info.name) + (info.isShare ? " (%)" : ""), std::string(info.key));
}

Table accuracyTable(std::span<const ScoredInput> inputs, const Job& job)
{
    const std::string byClass = "Averaged over classes";
    const std::string byImage = "Per image";
    const std::vector<std::pair<TableColumn, MetricKey>> metrics{
        {{.key = "seen_class_accuracy", .heading = "Seen", .group = byClass},
         {.group = Group::Seen, .metric = Metric::ClassAccuracy}},
        {{.key = "unseen_class_accuracy", .heading = "Unseen", .group = byClass},
         {.group = Group::Unseen, .metric = Metric::ClassAccuracy}},
        {columnOf(Metric::HarmonicMean, "H", byClass), {.metric = Metric::HarmonicMean}},
        {columnOf(Metric::ZeroShotAccuracy, "Zero-shot", byClass),
         {.group = Group::Unseen, .metric = Metric::ZeroShotAccuracy}},
        {columnOf(Metric::ClassAccuracy, "All", byClass), {.metric = Metric::ClassAccuracy}},
        {{.key = "seen_accuracy", .heading = "Seen", .group = byImage}, {.group = Group::Seen}},
        {{.key = "unseen_accuracy", .heading = "Unseen", .group = byImage}, {.group = Group::Unseen}},
        {columnOf(Metric::Accuracy, "All", byImage), {}}};
    Table table{.columns = {datasetColumn(), {.key = "n", .heading = "n"}},
                .note = "Accuracy in percent. H is the harmonic mean of the seen and unseen accuracies. "
                        "Zero-shot accuracy admits only unseen classes as predictions."};
    std::ranges::copy(metrics | std::views::keys, std::back_inserter(table.columns));
    for (const ScoredInput& input : inputs) {
        if (const Analysis& analysis = *input.analysis; analysis.all.size() > 0) {
            const Measurements values = measure(analysis, anyBins, {}, job);
            table.rows.push_back({textCell(analysis.inName), countCell(analysis.all.size())});
            for (const MetricKey& key : metrics | std::views::values) {
                table.rows.back().push_back(cellOf(values, key));
            }
        }
    }
    return table;
}

Table calibrationTable(std::span<const ScoredInput> inputs, std::size_t bins, const Job& job)
{
    const std::string confidence = "Confidence";
    Table table{.columns = {datasetColumn(),
                            {.key = "classes", .heading = "Classes"},
                            {.key = "n", .heading = "n"},
                            columnOf(Metric::Ece, "ECE", confidence),
                            columnOf(Metric::Mce, "MCE", confidence),
                            {.key = "mce_count", .heading = "in bin of", .group = confidence},
                            columnOf(Metric::TopLabelSce, "SCE", confidence),
                            columnOf(Metric::Ace, "ACE", confidence),
                            columnOf(Metric::Sce, "SCE", "Softmax"),
                            columnOf(Metric::ClassWiseAce, "ACE", "Softmax"),
                            {.key = "bins"}},
                .note = "Calibration errors. " + binsNote(bins) +
                        " The confidence's SCE is its ECE within each predicted class, averaged. The "
                        "softmax's errors are averaged over all classes."};
    for (const ScoredInput& input : inputs) {
        const Analysis& analysis = *input.analysis;
        const Measurements values = measureAll(input, bins, {}, job);
        const bool oneKind = analysis.all.size() == std::max(analysis.seen.size(), analysis.unseen.size());
        for (const auto& [group, name] :
             {std::pair{Group::All, "all"}, {Group::Seen, "seen"}, {Group::Unseen, "unseen"}}) {
            const RankedOutcomes& outcomes = analysis.outcomesOf(group);
            if (outcomes.size() == 0 || (group == Group::All && oneKind)) {
                continue;
            }
            const auto cell = [&values, of = group](Metric metric) {
                return cellOf(values, {.group = of, .metric = metric});
            };
            table.rows.push_back({textCell(analysis.inName), textCell(name), countCell(outcomes.size()),
                                  cell(Metric::Ece), cell(Metric::Mce),
                                  values.contains({.group = group, .metric = Metric::Mce})
                                      ? countCell(outcomes.reliability({.count = bins}).mceCount)
                                      : TableCell(),
                                  cell(Metric::TopLabelSce), cell(Metric::Ace), cell(Metric::Sce),
                                  cell(Metric::ClassWiseAce), countCell(bins)});
        }
    }
    return table;
}

Table oodTable(std::span<const ScoredInput> inputs, const Job& job)
{
    const std::string atTau = "At τ (%)";
    Table table{
        .columns = {datasetColumn(),
                    {.key = "ood_set", .heading = "OOD set"},
                    {.key = "n_in"},
                    {.key = "n_ood", .heading = "n"},
                    columnOf(Metric::Auroc, "AUROC"),
                    columnOf(Metric::AveragePrecision, "AP"),
                    columnOf(Metric::FprAt95, "FPR95"),
                    columnOf(Metric::AveragePrecisionOodPositive, {}),
                    columnOf(Metric::FprAt95OodPositive, {}),
                    {.key = "tau", .heading = "τ"},
                    columnOf(Metric::FalseRejection, "FRR", atTau),
                    columnOf(Metric::FalseAcceptance, "FAR", atTau),
                    columnOf(Metric::DetectionAccuracy, "Accuracy", atTau)},
        .note = "Detection of OOD images by their confidence, with in-distribution as the positive class; n "
                "counts the OOD images. AP is average precision. "
                "FPR95 is the percentage of OOD images accepted where 95% of in-distribution ones "
                "are. An image is OOD below τ: "
                "FRR is in-distribution images rejected, FAR is OOD images accepted, and accuracy is "
                "right verdicts among both."};
    for (const ScoredInput& input : inputs) {
        const Analysis& analysis = *input.analysis;
        Measurements values = measure(analysis, anyBins, {}, job);
        values.merge(input.tau ? measureAtTau(analysis, *input.tau) : Measurements());
        for (std::size_t set = 0; set < analysis.ood.size(); ++set) {
            const auto cell = [&](Metric metric) {
                return cellOf(values, {.group = Group::Ood, .oodSet = set, .metric = metric});
            };
            if (const OodDistribution& ood = analysis.ood[set]; !cell(Metric::Auroc).shown.empty()) {
                table.rows.push_back({textCell(analysis.inName), textCell(ood.name),
                                      countCell(analysis.inDistribution.size()), countCell(ood.scores.size()),
                                      cell(Metric::Auroc), cell(Metric::AveragePrecision),
                                      cell(Metric::FprAt95), cell(Metric::AveragePrecisionOodPositive),
                                      cell(Metric::FprAt95OodPositive), numberCell(input.tau),
                                      cellOf(values, {.metric = Metric::FalseRejection}),
                                      cell(Metric::FalseAcceptance), cell(Metric::DetectionAccuracy)});
            }
        }
    }
    return table;
}

Table metricsTable(std::span<const ScoredInput> inputs, std::size_t bins, const Job& job)
{
    Table table{.columns = {{.key = "dataset", .heading = inputs.size() > 1 ? "Dataset" : ""},
                            {.key = "images", .heading = "Images"},
                            {.key = "n", .heading = "n"},
                            {.key = "metric", .heading = "Metric"},
                            {.key = "value", .heading = "Value"},
                            {.key = "low", .heading = "from", .group = "95% interval"},
                            {.key = "high", .heading = "to", .group = "95% interval"},
                            {.key = "bins"},
                            {.key = "tau"},
                            {.key = "convention"}},
                .note = binsNote(bins) + " In-distribution is the positive class unless the name says "
                                         "otherwise. Intervals are from a bootstrap with seed 0, and allow "
                                         "for the bias of calibration errors."};
    for (const ScoredInput& input : inputs) {
        const Analysis& analysis = *input.analysis;
        const Resampling resampling =
            defaultResampling(analysis.inDistribution.size() + analysis.pooledOod.size());
        table.note += std::format(" {}: {} resamples{}.", analysis.inName, resampling.count,
                                  input.tau ? std::format(", τ = {:.4f}", *input.tau) : "");
        std::pair<std::string, std::size_t> previous;
        for (const auto& [key, measurement] : measureAll(input, bins, resampling, job)) {
            const MetricInfo& info = infoOf(key.metric);
            const MetricSubject subject = subjectOf(analysis, key);
            const std::optional<ValueRange>& interval = measurement.interval;
            // Images without a label count only towards the rejections.
            const std::size_t count = key.group == Group::All && key.metric != Metric::FalseRejection
                                          ? analysis.all.size()
                                          : subject.count;
            std::vector row{textCell(analysis.inName),
                            textCell(subject.name),
                            countCell(count),
                            metricNameCell(key.metric),
                            metricCell(key.metric, measurement.value),
                            metricCell(key.metric, interval ? std::optional(interval->low) : std::nullopt),
                            metricCell(key.metric, interval ? std::optional(interval->high) : std::nullopt),
                            countCell(bins),
                            numberCell(input.tau),
                            textCell(std::string(info.definition))};
            if (std::exchange(previous, {subject.name, count}) == std::pair(subject.name, count)) {
                row[0].shown = row[1].shown = row[2].shown = "";
            }
            table.rows.push_back(std::move(row));
        }
    }
    return table;
}

Table classTable(std::span<const ScoredInput> inputs)
{
    Table table{.columns = {{.key = "dataset", .heading = inputs.size() > 1 ? "Dataset" : ""},
                            {.key = "true_label", .heading = "Class"},
                            {.key = "seen", .heading = "Seen"},
                            {.key = "n", .heading = "n"},
                            {.key = "accuracy", .heading = "Accuracy (%)"},
                            {.key = "mean_confidence", .heading = "Confidence"},
                            {.key = "mistaken_for", .heading = "Mistaken for"}},
                .note = "Each true class's accuracy, mean confidence, and most frequent wrong prediction."};
    for (const ScoredInput& input : inputs) {
        const std::vector<std::string>& names = input.analysis->ranking->classes;
        const auto name = [&](std::int32_t index) {
            return index == noIndex ? TableCell() : textCell(readableClass(names[index]), names[index]);
        };
        for (const ClassSummary& summary : input.analysis->classes) {
            const char* seen = std::array{"", "yes", "no"}.at(static_cast<std::size_t>(summary.familiarity));
            table.rows.push_back({textCell(input.analysis->inName), name(summary.index), textCell(seen),
                                  countCell(summary.count), percentCell(summary.accuracy),
                                  numberCell(summary.meanConfidence, 3), name(summary.mistakenFor)});
        }
    }
    return table;
}

} // namespace apn

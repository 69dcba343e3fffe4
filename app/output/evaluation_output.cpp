#include "app/output/evaluation_output.h"

#include "app/output/console.h"
#include "core/reporting/scored_input.h"
#include "core/stats/separation.h"

#include <nlohmann/json.hpp>

#include <format>

namespace apn {
namespace {

/// Puts in the metrics from `first` to `last`, null where they are absent, and their intervals.
void addMetrics(OrderedJson& object, const EvaluationReport& report, MetricKey first, Metric last)
{
    OrderedJson intervals = OrderedJson::object();
    for (MetricKey key = first; key.metric <= last;
         key.metric = static_cast<Metric>(static_cast<int>(key.metric) + 1)) {
        const std::string name(infoOf(key.metric).key);
        const auto found = report.measurements.find(key);
        object[name] = found == report.measurements.end() ? OrderedJson() : OrderedJson(found->second.value);
        if (found != report.measurements.end()) {
            if (const std::optional<ValueRange>& interval = found->second.interval) {
                intervals[name] = {interval->low, interval->high};
            }
        }
    }
    object["intervals"] = intervals;
}

OrderedJson labelGroup(const EvaluationReport& report, Group group)
{
    const RankedOutcomes& outcomes = report.input.analysis->outcomesOf(group);
    OrderedJson object = {
        {"n", group == Group::All ? report.input.analysis->inDistribution.size() : outcomes.size()}};
    addMetrics(object, report, {.group = group}, group == Group::All ? Metric::FalseRejection : Metric::Aurc);
    object["mce_count"] = !report.measurements.contains({.group = group, .metric = Metric::Mce})
                              ? OrderedJson()
                              : OrderedJson(outcomes.reliability({.count = report.bins}).mceCount);
    if (group != Group::All) {
        object.erase("harmonic_mean");
    }
    if (group != Group::Unseen) {
        object.erase("zero_shot_accuracy");
    }
    return object;
}

OrderedJson oodSet(const EvaluationReport& report, std::size_t index)
{
    const OodDistribution& set = report.input.analysis->ood[index];
    OrderedJson object = {
        {"name", set.name}, {"n", set.scores.size()}, {"n_left_out", set.leftOut.flattering()}};
    addMetrics(object, report, {.group = Group::Ood, .oodSet = index, .metric = Metric::Auroc},
               Metric::BalancedDetectionAccuracy);
    object["counts"] = nullptr;
    if (report.input.tau) {
        const VerdictCounts counts =
            verdictCounts(report.input.analysis->inDistribution, set.scores, *report.input.tau);
        object["counts"] = {{"in_accepted", counts.inAccepted},
                            {"in_rejected", counts.inRejected},
                            {"ood_accepted", counts.oodAccepted},
                            {"ood_rejected", counts.oodRejected}};
    }
    return object;
}

std::string headingOf(const Analysis& analysis, const MetricKey& key)
{
    const MetricSubject subject = subjectOf(analysis, key);
    return std::format("{}, n = {}", subject.name, subject.count) +
           (key.group == Group::All ? std::format(" ({} labelled)", analysis.all.size()) : "");
}

} // namespace

std::string asJson(const EvaluationReport& report)
{
    OrderedJson object = labelGroup(report, Group::All);
    object["n_labelled"] = report.input.analysis->all.size();
    object["n_left_out"] = report.input.analysis->leftOut.flattering();
    object["seen"] =
        report.input.analysis->seen.size() == 0 ? OrderedJson() : labelGroup(report, Group::Seen);
    object["unseen"] =
        report.input.analysis->unseen.size() == 0 ? OrderedJson() : labelGroup(report, Group::Unseen);
    object["tau"] = report.input.tau ? OrderedJson(*report.input.tau) : OrderedJson();
    object["tau_source"] = report.input.tau ? OrderedJson(report.input.tauOrigin) : OrderedJson();
    object["tau_fitted_on_input"] = report.input.tauFittedOn > 0;
    object["ood"] = OrderedJson::array();
    for (std::size_t index = 0; index < report.input.analysis->ood.size(); ++index) {
        object["ood"].push_back(oodSet(report, index));
    }
    object["score"] = infoOf(report.input.analysis->ranking->score).key;
    addReview(object, report.review);
    object["bins"] = report.bins;
    object["resamples"] = report.resampling.count;
    object["seed"] = report.resampling.seed;
    const ScoreSource& first = report.input.sources.front();
    object["model_hash"] = first.modelHash.empty() ? OrderedJson() : OrderedJson(first.modelHash);
    object["knows_training"] = first.set.knowsTraining;
    object["precision"] = first.precisions.empty() ? OrderedJson() : OrderedJson(first.precisions);
    object["notes"] = report.notes;
    object["conventions"] = OrderedJson::object();
    for (const auto& [key, measurement] : report.measurements) {
        object["conventions"][std::string(infoOf(key.metric).key)] = infoOf(key.metric).definition;
    }
    return object.dump();
}

std::string asText(const EvaluationReport& report)
{
    std::string text = std::format("{} bins (lo, hi]. In-distribution images are the positive class unless a "
                                   "metric's name says otherwise.",
                                   report.bins);
    if (report.resampling.count > 0) {
        text += std::format("\nBrackets: 95% intervals, from {} resamples with seed {}.",
                            report.resampling.count, report.resampling.seed);
    }
    if (report.input.tau) {
        text += std::format("\nτ = {:.4f}, {}.", *report.input.tau, report.input.tauOrigin);
    }
    for (const std::string& note : report.notes) {
        text += '\n' + printable(note);
    }
    std::string heading;
    for (const auto& [key, measurement] : report.measurements) {
        if (const std::string next = headingOf(*report.input.analysis, key);
            next != std::exchange(heading, next)) {
            text += "\n\n" + printable(heading);
        }
        text += std::format("\n  {:<32}{:.4f}", infoOf(key.metric).name, measurement.value);
        if (measurement.interval) {
            text += std::format("  [{:.4f}, {:.4f}]", measurement.interval->low, measurement.interval->high);
        }
        if (key.metric == Metric::Mce) {
            text += std::format(
                "  in a bin of {}",
                report.input.analysis->outcomesOf(key.group).reliability({.count = report.bins}).mceCount);
        }
    }
    return text + asText(report.review);
}

} // namespace apn

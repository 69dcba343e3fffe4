#include "core/reporting/comparison.h"

#include "core/base/names.h"
#include "core/reporting/metric_tables.h"

#include <QFileInfo>

#include <algorithm>
#include <format>
#include <ranges>

namespace apn {
namespace {

std::array<std::string, 2> modelNames(const ScoredInput& first, const ScoredInput& second)
{
    std::array names{first.sources.front().modelName, second.sources.front().modelName};
    if (names[0] == names[1]) {
        names[0] += std::format(" ({:.6})", first.sources.front().modelHash);
        names[1] += std::format(" ({:.6})", second.sources.front().modelHash);
    }
    return names;
}

std::string subjectName(const ScoredInput& input, const MetricKey& key)
{
    if (key.group == Group::Ood) {
        return "OOD: " + oodName(input, key.oodSet);
    }
    return key.group == Group::All ? "In distribution" : subjectOf(*input.analysis, key).name;
}

/// What one model makes of an image.
struct Answer
{
    const ScoredInput* input = nullptr;
    const RankedRow* entry = nullptr;

    const std::string& className(std::int32_t index) const
    {
        return input->analysis->ranking->classes[index];
    }
    const std::string& predicted() const { return className(entry->predictedClass); }
    std::optional<bool> rejected() const
    {
        return input->tau ? std::optional(isOod(entry->unitScore, *input->tau)) : std::nullopt;
    }

    void addTo(std::vector<TableCell>& row) const
    {
        const char* mark =
            std::array{"", " (right)", " (wrong)"}.at(static_cast<std::size_t>(entry->correctness));
        const char* verdict = rejected() == true ? "rejected" : "accepted";
        row.insert(row.end(), {textCell(readableClass(predicted()) + mark, predicted()),
                               numberCell(entry->unitScore, 3), textCell(rejected() ? verdict : "")});
    }
};

bool differ(const Answer& first, const Answer& second)
{
    const bool inside = !first.input->sources[first.entry->set].set.ood;
    return (inside && classKey(first.predicted()) != classKey(second.predicted())) ||
           (first.rejected() && second.rejected() && first.rejected() != second.rejected());
}

} // namespace

Table comparisonTable(const ScoredInput& first, const ScoredInput& second, std::size_t bins, const Job& job)
{
    const auto [firstName, secondName] = modelNames(first, second);
    Table table{.columns = {{.key = "images", .heading = "Images"},
                            {.key = "metric", .heading = "Metric"},
                            {.key = "first", .heading = firstName},
                            {.key = "second", .heading = secondName},
                            {.key = "difference", .heading = "Difference"},
                            {.key = "convention"}},
                .note = std::format("The difference is the second model minus the first. Each has its own τ "
                                    "and its own seen classes, and is judged on the classes that it has. "
                                    "Calibration errors use {} bins (lo, hi]. In-distribution is the "
                                    "positive class unless the name says otherwise.",
                                    bins)};
    const auto addRow = [&](const std::string& subject, const TableCell& name,
                            const std::array<std::optional<double>, 2>& values, const auto& cellOf,
                            std::string_view convention) {
        const bool repeated = !table.rows.empty() && table.rows.back().front().exact == subject;
        table.rows.push_back(
            {textCell(repeated ? "" : subject, subject), name, cellOf(values[0]), cellOf(values[1]),
             cellOf(values[0] && values[1] ? std::optional(*values[1] - *values[0]) : std::nullopt),
             textCell(std::string(convention))});
    };
    const auto withDecimals = [](int decimals) {
        return [decimals](std::optional<double> value) { return numberCell(value, decimals); };
    };
    const std::string inside = subjectName(first, {});
    addRow(inside, textCell("Labelled images", "n_labelled"),
           {first.analysis->all.size(), second.analysis->all.size()}, withDecimals(0), {});
    addRow(inside, textCell("τ", "tau"), {first.tau, second.tau}, withDecimals(4), {});
    std::map<MetricKey, std::array<std::optional<double>, 2>> values;
    for (std::size_t side = 0; const ScoredInput* input : {&first, &second}) {
        for (const auto& [key, measurement] : measureAll(*input, bins, {}, job)) {
            values[key].at(side) = measurement.value;
        }
        ++side;
    }
    for (const auto& [key, pair] : values) {
        const Metric metric = key.metric;
        addRow(
            subjectName(first, key), metricNameCell(metric), pair,
            [metric](std::optional<double> value) { return metricCell(metric, value); },
            infoOf(metric).definition);
    }
    return table;
}

Table disagreementTable(const ScoredInput& first, const ScoredInput& second)
{
    const SplitChoice split = first.analysis->filter.split;
    std::map<std::pair<std::uint16_t, std::string_view>, const RankedRow*> others;
    for (const RankedRow& entry : second.analysis->ranking->rows) {
        if (entry.readable) {
            others.emplace(std::pair(entry.set, std::string_view(entry.image->name)), &entry);
        }
    }
    std::vector<std::pair<Answer, Answer>> found;
    std::size_t shared = 0;
    for (const RankedRow& entry : first.analysis->ranking->rows | std::views::reverse) {
        if (const auto other = others.find({entry.set, entry.image->name});
            entry.readable && isInSplit(*first.analysis->ranking, entry, split) && other != others.end()) {
            ++shared;
            if (const std::pair answers{Answer{.input = &first, .entry = &entry},
                                        Answer{.input = &second, .entry = other->second}};
                differ(answers.first, answers.second)) {
                found.push_back(answers);
            }
        }
    }
    std::ranges::stable_partition(found, [](const auto& answers) {
        return answers.first.entry->correctness != answers.second.entry->correctness;
    });

    Table table{
        .columns = {{.key = "path", .heading = "Image"}, {.key = "true_label", .heading = "True class"}},
        .note = std::format("The models disagree on {} of {} images: in the verdict at each one's τ or, for "
                            "an in-distribution image, in the class.",
                            found.size(), shared)};
    for (std::string side = "first_"; const std::string& name : modelNames(first, second)) {
        table.columns.insert(table.columns.end(),
                             {{.key = side + "label", .heading = "class", .group = name},
                              {.key = side + "confidence", .heading = "p(x)", .group = name},
                              {.key = side + "verdict", .heading = "verdict", .group = name}});
        side = "second_";
    }
    for (const auto& [one, other] : found) {
        const RankedRow& entry = *one.entry;
        const QString path = first.sources[entry.set].pathOf(*entry.image);
        std::vector row{textCell(QFileInfo(path).fileName().toStdString(), path.toStdString()),
                        entry.trueClass == noIndex ? TableCell()
                                                   : textCell(readableClass(one.className(entry.trueClass)),
                                                              one.className(entry.trueClass))};
        one.addTo(row);
        other.addTo(row);
        table.rows.push_back(std::move(row));
    }
    return table;
}

} // namespace apn

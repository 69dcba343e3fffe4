#include "core/findings/finding_tables.h"

#include "core/base/names.h"

#include <format>

namespace apn {
namespace {

using Cells = std::vector<TableCell>;
using Columns = std::vector<TableColumn>;

template <typename Item>
std::vector<Item> joined(std::vector<Item> first, std::vector<Item> second)
{
    std::ranges::move(second, std::back_inserter(first));
    return first;
}

TableCell classCell(const ScoredInput& input, std::int32_t index)
{
    const std::vector<std::string>& classes = input.analysis->ranking->classes;
    return index == noIndex ? TableCell() : textCell(readableClass(classes[index]), classes[index]);
}

/// `row` is for a table of predictions without paths.
Columns imageColumnsOf(const ScoredInput& input)
{
    return {{.key = "path", .heading = "Image"},
            {.key = "row", .heading = "Row"},
            {.key = "set", .heading = input.sources.size() > 1 ? "Set" : ""}};
}

Cells imageCells(const ScoredInput& input, const RankedRow& entry)
{
    const std::string& name = entry.image->name;
    return {textCell(name), name.empty() ? countCell(entry.id) : TableCell(),
            textCell(input.sources[entry.set].set.name)};
}

Columns clueColumns(const char* heading)
{
    return {{.key = "prototype", .heading = heading}, {.key = "x"}, {.key = "y"}};
}

Cells clueCells(const ClueFinder& finder, const std::vector<Clue>& clues)
{
    if (clues.empty()) {
        return Cells(3);
    }
    const Clue& clue = clues.front();
    return {textCell(readableAttribute(finder.nameOf(clue)), finder.nameOf(clue)), numberCell(clue.peak.at.x),
            numberCell(clue.peak.at.y)};
}

TableCell namesCell(const ClueFinder& finder, const std::vector<Clue>& clues)
{
    TableCell cell;
    for (const Clue& clue : clues) {
        const char* between = cell.exact.empty() ? "" : "; ";
        cell.shown += between + readableAttribute(finder.nameOf(clue));
        cell.exact += between + finder.nameOf(clue);
    }
    return cell;
}

TableCell intervalCell(const WeakSpot::Side& side)
{
    return textCell(std::format("{:.1f} ({:.0f} to {:.0f})", 100 * side.accuracy, std::floor(100 * side.low),
                                std::ceil(100 * side.high)));
}

} // namespace

Table LazyTable::first(std::size_t most) const
{
    Table table{.columns = columns, .note = note};
    for (std::size_t index = 0; index < std::min(most, size); ++index) {
        table.rows.push_back(row(index));
    }
    if (most < size) {
        table.note += std::format(" These are the first {} of {} rows.", most, size);
    }
    return table;
}

LazyTable tableOf(const ScoredInput& input, std::vector<LookAlike> found, Query query, std::size_t embedded)
{
    const std::size_t size = found.size();
    return {.columns = joined(joined(imageColumnsOf(input), {{.key = "similarity", .heading = "Similarity"},
                                                             {.key = "label", .heading = "Label"}}),
                              clueColumns("Both have")),
            .size = size,
            .row =
                [&input, found = std::move(found), query = std::move(query),
                 finder = std::make_shared<ClueFinder>(input)](std::size_t row) {
                    const RankedRow& entry = *found[row].entry;
                    return joined(
                        joined(imageCells(input, entry),
                               {numberCell(found[row].similarity), classCell(input, entry.trueClass)}),
                        clueCells(*finder, row < rowsWithClues ? finder->shared(entry, query.peaks, 1)
                                                               : std::vector<Clue>()));
                },
            .note = "The similarity is the cosine of two embeddings. The prototype is the one that stands "
                    "out most in both images." +
                    noteOnUnembedded(input, embedded)};
}

LazyTable tableOf(const ScoredInput& input, const Copies& copies)
{
    std::vector<std::pair<std::size_t, const RankedRow*>> images;
    for (std::size_t group = 0; group < copies.groups.size(); ++group) {
        for (const RankedRow* entry : copies.groups[group].images) {
            images.emplace_back(group, entry);
        }
    }
    const std::size_t size = images.size();
    return {.columns = joined(joined({{.key = "group", .heading = "Group"}}, imageColumnsOf(input)),
                              {{.key = "label", .heading = "Label"},
                               {.key = "side", .heading = "Side"},
                               {.key = "exact", .heading = "Exact"},
                               {.key = "across_splits", .heading = "Across splits"}}),
            .size = size,
            .row =
                [&input, images = std::move(images), groups = copies.groups](std::size_t row) {
                    const auto& [group, entry] = images[row];
                    const auto flagCell = [](bool set) {
                        return textCell(set ? "yes" : "no", set ? "1" : "0");
                    };
                    return joined(joined({countCell(group + 1)}, imageCells(input, *entry)),
                                  {classCell(input, entry->trueClass), textCell(sideOf(*entry)),
                                   flagCell(groups[group].exact), flagCell(groups[group].acrossSplits)});
                },
            .note = "The images of a group have the same bytes, or are resized, compressed or lightly "
                    "cropped copies of one photograph." +
                    copies.note};
}

LazyTable tableOf(const ScoredInput& input, Suspects suspects)
{
    const std::size_t size = suspects.ranked.size();
    return {.columns = joined(joined(imageColumnsOf(input), {{.key = "label", .heading = "Label"},
                                                             {.key = "suggested", .heading = "Suggested"},
                                                             {.key = "score", .heading = "Score"}}),
                              clueColumns("Speaks for it")),
            .size = size,
            .row =
                [&input, ranked = std::move(suspects.ranked),
                 finder = std::make_shared<ClueFinder>(input)](std::size_t row) {
                    const auto& [entry, score, suggested] = ranked[row];
                    return joined(
                        joined(imageCells(input, *entry), {classCell(input, entry->trueClass),
                                                           classCell(input, suggested), numberCell(score)}),
                        clueCells(*finder, row < rowsWithClues
                                               ? finder->speakingFor(*entry, suggested, entry->trueClass, 1)
                                               : std::vector<Clue>()));
                },
            .note = suspects.note};
}

LazyTable tableOf(Failures failures)
{
    const std::size_t size = failures.spots.found.size();
    const std::string note = std::format(
        "{} The 95% intervals and p are corrected for the {} comparisons that were tried on {} images.",
        size == 0 ? "No prototype goes with errors or overconfidence beyond chance."
                  : "A prototype is strong where its confidence is above the level.",
        failures.spots.tried, failures.images);
    return {.columns = {{.key = "prototype", .heading = "Prototype"},
                        {.key = "when", .heading = "When"},
                        {.key = "level", .heading = "Level"},
                        {.key = "fault", .heading = "Fault"},
                        {.key = "n", .heading = "Images"},
                        {.heading = "Right (%)"},
                        {.key = "accuracy"},
                        {.key = "low"},
                        {.key = "high"},
                        {.key = "mean_chance", .heading = "Sure (%)"},
                        {.key = "n_otherwise"},
                        {.heading = "Otherwise (%)"},
                        {.key = "accuracy_otherwise"},
                        {.key = "low_otherwise"},
                        {.key = "high_otherwise"},
                        {.key = "p", .heading = "p"},
                        {.key = "text"}},
            .size = size,
            .row =
                [failures = std::move(failures)](std::size_t row) {
                    const WeakSpot& spot = failures.spots.found[row];
                    const std::string& name = failures.prototypes[spot.prototype];
                    TableCell chance = numberCell(spot.pValue);
                    chance.shown = std::format("{:.1g}", spot.pValue);
                    return Cells{
                        textCell(readableAttribute(name), name),
                        textCell(spot.strong ? "strong" : "weak"),
                        numberCell(spot.level),
                        textCell(spot.fault == WeakSpot::Fault::Errors ? "errors" : "overconfidence"),
                        countCell(spot.inside.count),
                        intervalCell(spot.inside),
                        numberCell(spot.inside.accuracy),
                        numberCell(spot.inside.low),
                        numberCell(spot.inside.high),
                        percentCell(spot.inside.meanChance),
                        countCell(spot.outside.count),
                        intervalCell(spot.outside),
                        numberCell(spot.outside.accuracy),
                        numberCell(spot.outside.low),
                        numberCell(spot.outside.high),
                        chance,
                        textCell(inWords(spot, failures))};
                },
            .note = note};
}

LazyTable tableOf(const ScoredInput& input, Confusion confusion)
{
    const std::size_t size = confusion.cells.size();
    return {.columns = {{.key = "true_label", .heading = "True class"},
                        {.key = "pred_label", .heading = "Taken for"},
                        {.key = "n", .heading = "Images"},
                        {.key = "share", .heading = "Share (%)"},
                        {.key = "for_true", .heading = "Stronger in the true class"},
                        {.key = "for_predicted", .heading = "Stronger in the other"}},
            .size = size,
            .row =
                [&input, confusion = std::move(confusion),
                 finder = std::make_shared<ClueFinder>(input)](std::size_t row) {
                    const ConfusionCell& cell = confusion.cells[row];
                    const auto apart = [&](std::int32_t wanted, std::int32_t other) {
                        return row < rowsWithClues && wanted != other
                                   ? namesCell(*finder, finder->tellingApart(wanted, other, 2))
                                   : TableCell();
                    };
                    return Cells{classCell(input, cell.truth),
                                 classCell(input, cell.predicted),
                                 countCell(cell.count),
                                 percentCell(confusion.shareOf(cell)),
                                 apart(cell.truth, cell.predicted),
                                 apart(cell.predicted, cell.truth)};
                },
            .note = "The commonest errors come first, and the right answers last. The share is of the true "
                    "class's images."};
}

LazyTable tableOf(const ScoredInput& input, const Embedded& embedded,
                  const std::shared_ptr<const std::vector<Point>>& places, const Wanted& wanted)
{
    std::vector<std::size_t> shown;
    for (std::size_t row = 0; const RankedRow* entry : *embedded.rows) {
        if (entry != nullptr && wanted(*entry)) {
            shown.push_back(row);
        }
        ++row;
    }
    const std::size_t size = shown.size();
    return {.columns = joined(imageColumnsOf(input), {{.key = "x", .heading = "x"},
                                                      {.key = "y", .heading = "y"},
                                                      {.key = "label", .heading = "Label"},
                                                      {.key = "pred_label", .heading = "Predicted"},
                                                      {.key = "confidence", .heading = "Confidence"}}),
            .size = size,
            .row =
                [&input, shown = std::move(shown), rows = embedded.rows, places](std::size_t row) {
                    const RankedRow& entry = *(*rows)[shown[row]];
                    const Point place = (*places)[shown[row]];
                    return joined(imageCells(input, entry),
                                  {numberCell(place.x), numberCell(place.y),
                                   classCell(input, entry.trueClass), classCell(input, entry.predictedClass),
                                   numberCell(entry.unitScore)});
                },
            .note = "Images that lie near each other look alike to the model. Long distances mean little." +
                    noteOnUnembedded(input, embedded.rows->size())};
}

} // namespace apn

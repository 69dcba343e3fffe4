#include "ui/state/finding/findings.h"

#include "ui/exporting/finding_exports.h"

#include <QObject>

#include <ranges>

namespace apn {
namespace {

bool isAnyImage(const RankedRow& /*entry*/)
{
    return true;
}

} // namespace

Finding findingLike(const Likeness& example, const SharedInput& input, const Wanted& wanted,
                    ExportSources& sources, const Job& job)
{
    const Embedded embedded = sources.setup().found->requireEmbedded(*input, job);
    const RankedImages& ranking = *input->analysis->ranking;
    const auto entry = std::ranges::find_if(
        ranking.rows, [&](const RankedRow& row) { return ranking.keyOf(row) == example.key; });
    const std::optional<Query> stored =
        entry != ranking.rows.end() && !example.region ? queryOf(*input, *entry) : std::nullopt;
    const Query query =
        stored ? *stored : queryFor(example.photo.pixels(), example.region, *input, sources, job);
    const QString title =
        (example.region ? QObject::tr("Like a part of %1") : QObject::tr("Like %1")).arg(example.title);
    Lead lead = leadOf(input, title, lookAlikes(embedded, query, listedLookAlikes, wanted), query,
                       toQImage(example.photo.pixels()));
    lead.passedOver = example.key;
    return {.summary = QObject::tr("The browser lists the %1 nearest images. To search for a part of a "
                                   "photograph, hold Shift and drag on it.")
                           .arg(lead.shortlist->keys.size()) +
                       QString::fromStdString(noteOnUnembedded(*input, embedded.rows->size())),
            .lead = lead};
}

Finding findingOfCopies(const SharedInput& input, const Job& job)
{
    Copies copies = findCopies(*input, isAnyImage, job);
    const QString note = QString::fromStdString(copies.note);
    if (copies.groups.empty()) {
        return {.summary = QObject::tr("No image is a copy of another.") + note};
    }
    const QString summary =
        QObject::tr("Groups of copies: %1. Exact: %2. Across training and test, which come first: %3.")
            .arg(copies.groups.size())
            .arg(std::ranges::count(copies.groups, true, &CopyGroup::exact))
            .arg(std::ranges::count(copies.groups, true, &CopyGroup::acrossSplits));
    return {.summary = summary + note, .lead = leadOf(input, std::move(copies))};
}

Finding findingOfSuspects(const SharedInput& input, FindingCache& cache, const Job& job)
{
    Suspects suspects = findSuspects(*input, isAnyImage, cache, job);
    const QString summary =
        QObject::tr("%1 of %2 labels are suspect, with a score above 0.5. %3")
            .arg(std::ranges::count_if(suspects.ranked,
                                       [](const Suspect& suspect) { return suspect.score > 0.5; }))
            .arg(suspects.ranked.size())
            .arg(QString::fromStdString(suspects.note));
    return {.summary = summary, .lead = leadOf(input, std::move(suspects))};
}

Finding findingOfFailures(const SharedInput& input, const Job& job)
{
    const auto failures = std::make_shared<const Failures>(findFailures(*input, job));
    Finding finding{.summary = QString::fromStdString(tableOf(*failures).note),
                    .leadOfRow = [input, failures](std::size_t row, const Job& later) {
                        return leadOf(input, *failures, row, later);
                    }};
    for (const WeakSpot& spot : failures->spots.found) {
        finding.rows.append(QString::fromStdString(inWords(spot, *failures)) + u'\n' +
                            QObject::tr("%1 images; between %2 and %3% right")
                                .arg(spot.inside.count)
                                .arg(std::floor(100 * spot.inside.low))
                                .arg(std::ceil(100 * spot.inside.high)));
    }
    return finding;
}

Finding findingOfConfusion(const SharedInput& input)
{
    constexpr std::size_t listed = 200;
    const auto confusion = std::make_shared<const Confusion>(confusionOf(input->analysis));
    Finding finding{
        .summary =
            confusion->cells.empty()
                ? QObject::tr("This needs images with a true and a predicted class, and there are none.")
                : QString(),
        .leadOfRow = [input,
                      confusion](std::size_t row,
                                 const Job&) { return leadOf(input, *confusion, confusion->cells[row]); },
        .confusion = confusion};
    for (const ConfusionCell& cell : confusion->cells | std::views::take(listed)) {
        finding.rows.append(cellInWords(*confusion, cell));
    }
    return finding;
}

Finding findingOfMap(const SharedInput& input, const Wanted& wanted, MapColour colour,
                     const QPalette& palette, FindingCache& cache, const Job& job)
{
    const Embedded embedded = cache.requireEmbedded(*input, job);
    const auto map = std::make_shared<const MapScene>(mapScene(
        input->analysis->ranking, *embedded.rows, *cache.places(embedded, job), wanted, colour, palette));
    return {.summary =
                QObject::tr("Draw around images to list them. The wheel zooms, and the right button pans.") +
                (map->faded > 0 ? QObject::tr(" The filter leaves out the %1 pale ones.").arg(map->faded)
                                : QString()) +
                QString::fromStdString(noteOnUnembedded(*input, embedded.rows->size())),
            .map = map};
}

} // namespace apn

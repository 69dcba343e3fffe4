#include "ui/state/finding/leads.h"

#include "core/base/names.h"
#include "core/images/decode.h"
#include "ui/drawing/patches.h"
#include "ui/drawing/photo.h"

#include <QObject>

#include <ranges>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr int exhibitSide = 256;
constexpr std::size_t cluesShown = 3;
/// Only so many tiles have their place marked, since each takes a look into the run.
constexpr std::size_t markedTiles = 300;

QString classIn(const RankedImages& ranking, std::int32_t index)
{
    return index == noIndex ? QObject::tr("no label")
                            : QString::fromStdString(readableClass(ranking.classes[index]));
}

/// Makes exhibits, and reads each photograph once.
class Exhibitor
{
public:
    explicit Exhibitor(const ScoredInput& input)
        : clues(input)
        , m_input(&input)
    {
    }

    const QImage& photoOf(const RankedRow& entry)
    {
        const auto [photo, isNew] = m_photos.try_emplace(&entry);
        try {
            if (isNew) {
                photo->second = toQImage(reducedImage(
                    readImage(m_input->sources[entry.set].pathOf(*entry.image)), 4 * exhibitSide));
            }
        } catch (const Error&) {
            photo->second = {};
        }
        return photo->second;
    }

    Exhibit of(const Clue& clue, const QString& whose)
    {
        return of(clue, whose, photoOf(*clue.entry), clue.peak);
    }
    Exhibit of(const Clue& clue, const QString& whose, const QImage& photo, const Peak& peak) const
    {
        return {.picture = photo.isNull() ? photo : patchAround(photo, peak.at, exhibitSide),
                .caption = u"%1\n%2"_s.arg(
                    QString::fromStdString(readableAttribute(clues.nameOf(clue))).simplified(), whose)};
    }

    ClueFinder clues;

private:
    const ScoredInput* m_input;
    std::map<const RankedRow*, QImage> m_photos;
};

template <typename Item>
Shortlist shortlistOf(const ScoredInput& input, const QString& title, const std::vector<Item>& items,
                      const auto& entryOf)
{
    Shortlist shortlist{.title = title.toStdString()};
    shortlist.keys.reserve(items.size());
    for (const Item& item : items) {
        shortlist.keys.push_back(input.analysis->ranking->keyOf(*std::invoke(entryOf, item)));
    }
    return shortlist;
}

/// Of the first clue of each of the first images.
std::vector<std::optional<Point>> placesOfClues(std::size_t count, const auto& cluesAt)
{
    std::vector<std::optional<Point>> places;
    while (places.size() < std::min(count, markedTiles)) {
        const std::vector<Clue> clues = cluesAt(places.size());
        places.push_back(clues.empty() ? std::nullopt : std::optional(clues.front().peak.at));
    }
    return places;
}

template <typename Value>
std::shared_ptr<const Value> sharing(Value value)
{
    return std::make_shared<const Value>(std::move(value));
}

} // namespace

Lead leadOf(const SharedInput& input, const QString& title, std::vector<LookAlike> found, Query query,
            const QImage& photo)
{
    ClueFinder finder(*input);
    Shortlist shortlist = shortlistOf(*input, title, found, &LookAlike::entry);
    shortlist.ofAllSplits = true;
    shortlist.remark = [found, places = placesOfClues(found.size(), [&](std::size_t place) {
                                   return finder.shared(*found[place].entry, query.peaks, 1);
                               })](std::size_t place) {
        return Remark{.text =
                          QObject::tr("similarity %1").arg(found[place].similarity, 0, 'f', 3).toStdString(),
                      .place = place < places.size() ? places[place] : std::nullopt};
    };
    return {
        .shortlist = sharing(std::move(shortlist)),
        .evidence = [input, photo, found = std::move(found), query = std::move(query)](std::size_t place) {
            Exhibitor exhibitor(*input);
            Evidence evidence{.heading = QObject::tr("What stands out in both:")};
            for (const Clue& clue : exhibitor.clues.shared(*found[place].entry, query.peaks, cluesShown)) {
                evidence.exhibits.push_back(
                    exhibitor.of(clue, QObject::tr("in your search"), photo, query.peaks[clue.prototype]));
                evidence.exhibits.push_back(exhibitor.of(clue, QObject::tr("in this image")));
            }
            return evidence;
        }};
}

Lead leadOf(const SharedInput& input, Copies copies)
{
    using Member = std::pair<const RankedRow*, std::size_t>;
    std::vector<Member> all;
    for (std::size_t group = 0; group < copies.groups.size(); ++group) {
        for (const RankedRow* entry : copies.groups[group].images) {
            all.emplace_back(entry, group);
        }
    }
    Shortlist shortlist = shortlistOf(*input, QObject::tr("Duplicates"), all, &Member::first);
    const auto members = sharing(std::move(all));
    const auto groups = sharing(std::move(copies.groups));
    shortlist.ofAllSplits = true;
    shortlist.remark = [members, groups](std::size_t place) {
        const std::size_t group = (*members)[place].second;
        const QString words =
            (*groups)[group].acrossSplits ? QObject::tr("group %1, across splits") : QObject::tr("group %1");
        return Remark{.text = words.arg(group + 1).toStdString()};
    };
    return {
        .shortlist = sharing(std::move(shortlist)), .evidence = [input, members, groups](std::size_t place) {
            const std::size_t index = (*members)[place].second;
            const CopyGroup& group = (*groups)[index];
            Exhibitor exhibitor(*input);
            Evidence evidence{.heading =
                                  (group.exact ? QObject::tr("Group %1 has %2 files with the same bytes:")
                                               : QObject::tr("Group %1 has %2 versions of one photograph:"))
                                      .arg(index + 1)
                                      .arg(group.images.size())};
            for (const RankedRow* entry : group.images | std::views::take(2 * cluesShown)) {
                evidence.exhibits.push_back(
                    {.picture = exhibitor.photoOf(*entry),
                     .caption =
                         u"%1, %2\n%3"_s.arg(QLatin1StringView(sideOf(*entry)),
                                             classIn(*input->analysis->ranking, entry->trueClass),
                                             QString::fromStdString(entry->image->name).section(u'/', -1))});
            }
            return evidence;
        }};
}

Lead leadOf(const SharedInput& input, Suspects suspects)
{
    const auto ranked = sharing(std::move(suspects.ranked));
    const auto cluesAt = [ranked](ClueFinder& finder, std::size_t place, std::size_t most) {
        const Suspect& suspect = (*ranked)[place];
        return finder.speakingFor(*suspect.entry, suspect.suggested, suspect.entry->trueClass, most);
    };
    ClueFinder finder(*input);
    Shortlist shortlist =
        shortlistOf(*input, QObject::tr("The likeliest wrong labels first"), *ranked, &Suspect::entry);
    shortlist.ofAllSplits = true;
    shortlist.remark = [input, ranked, places = placesOfClues(ranked->size(), [&](std::size_t place) {
                                           return cluesAt(finder, place, 1);
                                       })](std::size_t place) {
        const RankedImages& ranking = *input->analysis->ranking;
        const std::int32_t suggested = (*ranked)[place].suggested;
        return Remark{.text = QObject::tr("%1?").arg(classIn(ranking, suggested)).toStdString(),
                      .place = place < places.size() ? places[place] : std::nullopt,
                      .suggested = ranking.classes[suggested]};
    };
    return {.shortlist = sharing(std::move(shortlist)),
            .evidence = [input, ranked, cluesAt](std::size_t place) {
                const auto& [entry, score, suggested] = (*ranked)[place];
                const QString name = classIn(*input->analysis->ranking, suggested);
                const QString words =
                    score > 0.5
                        ? QObject::tr("It is labelled %1, and looks more like %2 (score %3).")
                        : QObject::tr(
                              "Its label %1 is probably right. The likeliest other class is %2 (score %3).");
                Exhibitor exhibitor(*input);
                Evidence evidence{.heading = words.arg(classIn(*input->analysis->ranking, entry->trueClass),
                                                       name, QString::number(score, 'f', 2))};
                const std::vector<Clue> typical =
                    exhibitor.clues.tellingApart(suggested, entry->trueClass, SIZE_MAX);
                for (const Clue& clue : cluesAt(exhibitor.clues, place, cluesShown)) {
                    evidence.exhibits.push_back(exhibitor.of(clue, QObject::tr("in this image")));
                    evidence.exhibits.push_back(
                        exhibitor.of(*std::ranges::find(typical, clue.prototype, &Clue::prototype), name));
                }
                return evidence;
            }};
}

Lead leadOf(const SharedInput& input, const Failures& failures, std::size_t spot, const Job& job)
{
    const WeakSpot& found = failures.spots.found[spot];
    const auto images = sharing(imagesIn(found, *input, job));
    const QString name = QString::fromStdString(readableAttribute(failures.prototypes[found.prototype]));
    Shortlist shortlist = shortlistOf(
        *input,
        (found.strong ? QObject::tr("Where “%1” is strong") : QObject::tr("Where “%1” is weak")).arg(name),
        *images, &Patch::entry);
    shortlist.remark = [images](std::size_t place) { return Remark{.place = (*images)[place].peak.at}; };
    return {.shortlist = sharing(std::move(shortlist)),
            .evidence = [input, images, prototype = found.prototype](std::size_t place) {
                Exhibitor exhibitor(*input);
                Evidence evidence{.heading =
                                      QObject::tr("Its best match in this image, and in the next ones:"),
                                  .prototype = prototype};
                for (const auto& [entry, peak] : *images | std::views::drop(place) | std::views::take(4)) {
                    evidence.exhibits.push_back(
                        exhibitor.of({.entry = entry, .prototype = prototype, .peak = peak},
                                     classIn(*input->analysis->ranking, entry->trueClass)));
                }
                return evidence;
            }};
}

Lead leadOf(const SharedInput& input, const Confusion& confusion, const ConfusionCell& cell)
{
    Lead lead{.shortlist = sharing(shortlistOf(*input, cellInWords(confusion, cell), confusion.imagesIn(cell),
                                               std::identity()))};
    if (cell.truth == cell.predicted) {
        return lead;
    }
    Exhibitor exhibitor(*input);
    Evidence evidence;
    for (const auto& [wanted, other] :
         {std::pair(cell.truth, cell.predicted), std::pair(cell.predicted, cell.truth)}) {
        for (const Clue& clue : exhibitor.clues.tellingApart(wanted, other, 2)) {
            evidence.heading = QObject::tr("The prototypes that tell the two classes apart:");
            evidence.exhibits.push_back(exhibitor.of(clue, classIn(*input->analysis->ranking, wanted)));
        }
    }
    lead.evidence = [evidence](std::size_t) { return evidence; };
    return lead;
}

QString cellInWords(const Confusion& confusion, const ConfusionCell& cell)
{
    const RankedImages& ranking = *confusion.analysis->ranking;
    const QString count = QObject::tr("%1 of %2").arg(cell.count).arg(confusion.totals[cell.truth]);
    return cell.truth == cell.predicted
               ? QObject::tr("%1, right: %2").arg(classIn(ranking, cell.truth), count)
               : QObject::tr("%1 taken for %2: %3")
                     .arg(classIn(ranking, cell.truth), classIn(ranking, cell.predicted), count);
}

} // namespace apn

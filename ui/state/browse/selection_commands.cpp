#include "ui/state/browse/selection_commands.h"

#include "core/reporting/caveats.h"
#include "core/runs/score_export.h"

#include <numeric>

namespace apn {
namespace {

/// What to export, as it was when the user asked. It keeps all that it refers to alive.
class ExportSnapshot
{
public:
    ExportSnapshot(const SelectionParts& parts, bool selectedOnly)
        : m_listing(parts.browse.sharedListing())
        , m_tags(parts.tags.all())
        , m_positions(selectedOnly ? parts.selection.positions()
                                   : std::vector<std::size_t>(m_listing->size()))
    {
        if (!selectedOnly) {
            std::iota(m_positions.begin(), m_positions.end(), 0);
        }
        for (const ScoreSet& set : m_listing->ranking->sets) {
            const OpenSet* open = parts.openSets.find(set.id);
            m_sources.push_back(open != nullptr ? open->source : ScoreSource());
            const std::vector<ScoreSource>& edited = parts.browse.input().sources;
            if (const auto same = std::ranges::find(edited, set.id,
                                                    [](const ScoreSource& source) { return source.set.id; });
                same != edited.end()) {
                m_sources.back().edits = same->edits;
            }
            m_setTags.push_back(open != nullptr ? parts.tags.of(open->request.path) : nullptr);
        }
    }

    const std::vector<ScoreSource>& sources() const { return m_sources; }

    std::vector<ExportedImage> images() const
    {
        std::vector<ExportedImage> list;
        list.reserve(m_positions.size());
        for (const std::size_t position : m_positions) {
            const RankedRow& entry = m_listing->at(position);
            list.push_back({.set = &m_listing->ranking->sets[entry.set],
                            .image = entry.image,
                            .imageFolder = m_sources[entry.set].imageFolder,
                            .tags = tagText(m_setTags[entry.set], *entry.image)});
        }
        return list;
    }

private:
    std::shared_ptr<const Listing> m_listing;
    std::shared_ptr<const AllTags> m_tags;
    std::vector<std::size_t> m_positions;
    std::vector<ScoreSource> m_sources;
    std::vector<const SetTags*> m_setTags;
};

/// What `wanted` means for one image that has the edit `now`.
LabelEdit editFor(const Listing& listing, std::size_t position, LabelEdit wanted, const LabelEdit& now)
{
    const RankedRow& entry = listing.at(position);
    if (wanted.kind == Edit::Relabelled) {
        wanted.label = wanted.label.empty() ? listing.remarkAt(position).suggested : wanted.label;
        wanted.label = wanted.label.empty() ? listing.ranking->className(entry.predictedClass) : wanted.label;
        if (wanted.label.empty()) {
            return now;
        }
        const bool isOwnLabel =
            entry.edit != Edit::Relabelled && wanted.label == listing.ranking->className(entry.trueClass);
        return isOwnLabel ? LabelEdit{.kind = Edit::Accepted} : wanted;
    }
    // To accept a new label is to keep it.
    return wanted.kind == Edit::Accepted && now.kind == Edit::Relabelled ? now : wanted;
}

} // namespace

void toggleTag(const SelectionParts& parts, const QString& tag)
{
    const std::string word = tag.simplified().toStdString();
    std::map<QString, std::vector<std::string>> having;
    std::map<QString, std::vector<std::string>> lacking;
    for (const std::size_t position : parts.selection.positions()) {
        const RankedRow& entry = parts.browse.listing().at(position);
        if (const OpenSet* set = parts.browse.setOf(entry)) {
            const std::set<std::string>* tags = tagsOf(parts.tags.of(set->request.path), *entry.image);
            (tags != nullptr && tags->contains(word) ? having : lacking)[set->request.path].push_back(
                editName(*entry.image));
        }
    }
    if (!word.empty() && having.size() + lacking.size() > 0) {
        parts.edits.tag(lacking.empty() ? QObject::tr("Remove Tag") : QObject::tr("Add Tag"),
                        lacking.empty() ? having : lacking, word, !lacking.empty());
    }
}

void editLabels(const SelectionParts& parts, const LabelEdit& edit)
{
    const Listing& listing = parts.browse.listing();
    std::vector<EditStore::Change> changes;
    for (const std::size_t position : parts.selection.positions()) {
        if (const OpenSet* set = parts.browse.setOf(listing.at(position))) {
            EditStore::Change change{.dataset = set->source.editedPath(),
                                     .image = editName(*listing.at(position).image)};
            change.edit = editFor(listing, position, edit, parts.edits.of(change.dataset, change.image));
            changes.push_back(std::move(change));
        }
    }
    const QStringList titles{QObject::tr("Restore Label"), QObject::tr("Accept Label"),
                             QObject::tr("Relabel"), QObject::tr("Exclude")};
    parts.edits.edit(titles.at(static_cast<int>(edit.kind)), std::move(changes));
    if (listing.shortlist && parts.selection.count() == 1 && edit.kind != Edit::None) {
        parts.selection.step(1);
    }
}

void exportEdits(const SelectionParts& parts, const QString& path)
{
    Edits edits;
    std::vector<ScoreSource> sources;
    for (const OpenSet& set : parts.openSets.sets()) {
        sources.push_back(set.source);
        if (const SetEdits* own = parts.edits.all()->of(set.source.editedPath())) {
            edits.sets[set.source.editedPath()] = *own;
        }
    }
    parts.tasks.start(QObject::tr("Exporting the edits"), [=](const Job&) {
        for (const ScoreSource& source : sources) {
            requireNotPartOf(path, source);
        }
        writeEditTable(path, edits);
        return QObject::tr("Edits written to %1: %2. Give it to train, score or evaluate with --edits.")
            .arg(path, QString::number(edits.count()));
    });
}

void exportTable(const SelectionParts& parts, const QString& path, bool selectedOnly)
{
    parts.tasks.start(QObject::tr("Exporting the table"), [path, snapshot = ExportSnapshot(
                                                                     parts, selectedOnly)](const Job& job) {
        std::vector<Caveat> caveats;
        for (const ScoreSource& source : snapshot.sources()) {
            requireNotPartOf(path, source);
            std::ranges::move(caveatsOn(source), std::back_inserter(caveats));
        }
        std::vector<ExportedImage> images = snapshot.images();
        std::erase_if(images, [](const ExportedImage& item) { return item.image->edit == Edit::Excluded; });
        writePredictionTable(path, images, textOf(caveats), job);
        return QObject::tr("Rows written to %1: %2. %3")
            .arg(path, QString::number(images.size()), QString::fromStdString(textOf(caveats)))
            .trimmed();
    });
}

void exportCopies(const SelectionParts& parts, const QString& folder, bool selectedOnly)
{
    parts.tasks.start(QObject::tr("Copying images"),
                      [folder, snapshot = ExportSnapshot(parts, selectedOnly)](const Job& job) {
                          return QObject::tr("Images copied into %1: %2.")
                              .arg(folder, QString::number(copyImages(folder, snapshot.images(), job)));
                      });
}

} // namespace apn

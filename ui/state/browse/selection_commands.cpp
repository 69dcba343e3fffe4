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

} // namespace

void toggleTag(const SelectionParts& parts, const QString& tag)
{
    const std::string word = tag.simplified().toStdString();
    std::map<QString, std::vector<std::string>> images;
    bool allHaveIt = true;
    for (const std::size_t position : parts.selection.positions()) {
        const RankedRow& entry = parts.browse.listing().at(position);
        if (const OpenSet* set = parts.browse.setOf(entry)) {
            const std::string& name = images[set->request.path].emplace_back(tagNameOf(*entry.image));
            const SetTags* tags = parts.tags.of(set->request.path);
            allHaveIt = allHaveIt && tags != nullptr && tags->contains(name) && tags->at(name).contains(word);
        }
    }
    if (!word.empty() && !images.empty()) {
        parts.tags.setTag(images, word, !allHaveIt);
    }
}

void exportTable(const SelectionParts& parts, const QString& path, bool selectedOnly)
{
    parts.tasks.start(QObject::tr("Exporting the table"),
                      [path, snapshot = ExportSnapshot(parts, selectedOnly)](const Job& job) {
                          std::vector<Caveat> caveats;
                          for (const ScoreSource& source : snapshot.sources()) {
                              requireNotPartOf(path, source);
                              std::ranges::move(caveatsOn(source), std::back_inserter(caveats));
                          }
                          const std::vector<ExportedImage> images = snapshot.images();
                          writePredictionTable(path, images, textOf(caveats), job);
                          return QObject::tr("Rows written to %1: %2. %3")
                              .arg(path, QString::number(images.size()),
                                   QString::fromStdString(textOf(caveats)))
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

#include "ui/state/selection_commands.h"

#include "core/pipeline/runs/score_export.h"
#include "core/reporting/caveats.h"
#include "ui/state/workspace.h"

#include <numeric>

namespace apn {
namespace {

/// What to export, as it was when the user asked. It keeps all that it refers to alive.
class ExportSnapshot
{
public:
    ExportSnapshot(const Workspace& workspace, bool selectedOnly)
        : m_listing(workspace.browse.sharedListing())
        , m_tags(workspace.tags.all())
        , m_positions(selectedOnly ? workspace.selection.positions()
                                   : std::vector<std::size_t>(m_listing->size()))
    {
        if (!selectedOnly) {
            std::iota(m_positions.begin(), m_positions.end(), 0);
        }
        for (const ScoreSet& set : m_listing->catalogue->sets) {
            const OpenSet* open = workspace.library.find(set.id);
            m_sources.push_back(open != nullptr ? open->source : ScoreSource());
            m_setTags.push_back(open != nullptr ? workspace.tags.of(open->request.path) : nullptr);
        }
    }

    const std::vector<ScoreSource>& sources() const { return m_sources; }

    std::vector<ExportedImage> images() const
    {
        std::vector<ExportedImage> list;
        list.reserve(m_positions.size());
        for (const std::size_t position : m_positions) {
            const Entry& entry = m_listing->at(position);
            list.push_back({.set = &m_listing->catalogue->sets[entry.set],
                            .image = entry.image,
                            .imageFolder = m_sources[entry.set].imageFolder,
                            .tags = tagText(m_setTags[entry.set], *entry.image)});
        }
        return list;
    }

private:
    std::shared_ptr<const Listing> m_listing;
    std::shared_ptr<const Tags> m_tags;
    std::vector<std::size_t> m_positions;
    std::vector<ScoreSource> m_sources;
    std::vector<const SetTags*> m_setTags;
};

} // namespace

void toggleTag(Workspace& workspace, const QString& tag)
{
    const std::string word = tag.simplified().toStdString();
    std::map<QString, std::vector<std::string>> images;
    bool allHaveIt = true;
    for (const std::size_t position : workspace.selection.positions()) {
        const Entry& entry = workspace.browse.listing().at(position);
        if (const OpenSet* set = workspace.setOf(entry)) {
            const std::string& name = images[set->request.path].emplace_back(tagNameOf(*entry.image));
            const SetTags* tags = workspace.tags.of(set->request.path);
            allHaveIt = allHaveIt && tags != nullptr && tags->contains(name) && tags->at(name).contains(word);
        }
    }
    if (!word.empty() && !images.empty()) {
        workspace.tags.setTag(images, word, !allHaveIt);
    }
}

void exportTable(Workspace& workspace, const QString& path, bool selectedOnly)
{
    workspace.tasks.start(QObject::tr("Exporting the table"),
                          [path, snapshot = ExportSnapshot(workspace, selectedOnly)](const Job& job) {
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

void exportCopies(Workspace& workspace, const QString& folder, bool selectedOnly)
{
    workspace.tasks.start(QObject::tr("Copying images"),
                          [folder, snapshot = ExportSnapshot(workspace, selectedOnly)](const Job& job) {
                              return QObject::tr("Images copied into %1: %2.")
                                  .arg(folder, QString::number(copyImages(folder, snapshot.images(), job)));
                          });
}

} // namespace apn

#include "ui/state/workspace.h"

#include "core/domain/names.h"
#include "core/pipeline/datasets/archive_download.h"
#include "core/pipeline/models/model_file.h"
#include "ui/state/samples.h"

#include <QDir>
#include <QMimeData>

namespace apn {
namespace {

QStringList localPaths(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            paths.append(url.toLocalFile());
        }
    }
    if (!paths.isEmpty() || data.hasImage()) {
        return paths;
    }
    const QString text = data.text().trimmed();
    if (text.contains(u'\n')) {
        return {};
    }
    if (text.startsWith(u"file://")) {
        return {QUrl(text).toLocalFile()};
    }
    return text.startsWith(u'/') ? QStringList{text} : QStringList();
}

} // namespace

Workspace::Workspace(const WorkspaceOptions& options, QSettings& userSettings)
    : settings(&userSettings)
    , recentFiles(userSettings)
    , engine(
          {.modelPath = options.start.saved.model.isEmpty() ? defaultModelPath() : options.start.saved.model,
           .device = options.device,
           .threads = options.threads})
    , inspector(engine)
    , heatmaps(inspector, userSettings)
    , library(engine, options.runCache)
    , browse(engine, library, tags)
    , selection(browse)
    , threshold({.engine = &engine,
                 .inspector = &inspector,
                 .library = &library,
                 .browse = &browse,
                 .selection = &selection})
    , metrics(library, browse, threshold)
    , reviews(*this)
    , whatIf(engine, inspector)
    , exports(*this)
    , models(*this)
    , keeper(*this, options.start)
{
    connectInspector();
    connectLibrary();
    engine.load();
}

Workspace::~Workspace()
{
    // The other workers end first, and may be waiting for a batch that is queued behind the download.
    engine.cancelDownload();
}

void Workspace::connectInspector()
{
    QObject::connect(&inspector, &Inspector::opened, &inspector,
                     [this](const QString& path) { recentFiles.add(path); });
    QObject::connect(&selection, &Selection::picked, &inspector, [this] {
        m_inspectsOwnPhoto = false;
        const Entry& entry = browse.listing().at(selection.currentPosition().value_or(0));
        if (const OpenSet* set = setOf(entry); set != nullptr && !entry.image->name.empty()) {
            const std::vector<std::string>& classes = browse.listing().catalogue->classes;
            inspector.openAlone(set->source.pathOf(*entry.image),
                                entry.trueClass == noIndex ? std::string() : classes[entry.trueClass]);
        }
    });
    QObject::connect(&whatIf, &WhatIfState::failed, &tasks,
                     [this](const QString& problem) { tasks.tell(problem, true); });
    QObject::connect(&engine, &Engine::modelChanging, &heatmaps, [this] {
        heatmaps.selectAttribute(std::nullopt);
        selection.clear();
    });
    // The first images of a dataset take the place of the sample, and never that of the user's own
    // photograph.
    QObject::connect(&browse, &BrowseState::listingChanged, &inspector, [this] {
        if (!m_inspectsOwnChoice && browse.listing().size() > 0) {
            m_inspectsOwnChoice = true;
            selection.pick(0);
        }
    });
}

void Workspace::connectLibrary()
{
    QObject::connect(&library, &Library::notice, &tasks, [this](const QString& text) { tasks.tell(text); });
    QObject::connect(&library, &Library::setMoved, &tags, &TagStore::moveSet);
    QObject::connect(&library, &Library::setMoved, &exports, &Exports::moveSet);
    QObject::connect(&library, &Library::setOpened, &browse, [this](const OpenSet& set, bool chosenByUser) {
        if (!chosenByUser) {
            return;
        }
        recentFiles.add(set.request.path);
    });
    QObject::connect(&library, &Library::scoresChanged, &browse, [this] {
        if (library.sets().empty()) {
            browse.setFilter({});
            selection.clear();
        }
    });
    QObject::connect(&library, &Library::setRead, &thumbnails, &Thumbnails::clear);
}

void Workspace::open(const QStringList& paths)
{
    QStringList images;
    for (const QString& path : paths) {
        if (isWorkspacePath(path)) {
            keeper.requestOpen(path);
        } else if (ModelShelf::isModelOrCheckpoint(path)) {
            models.open(path);
        } else if (isSetPath(path)) {
            // An image of a dataset that was closed is no longer a choice.
            m_inspectsOwnChoice = selection.currentPosition() || m_inspectsOwnPhoto;
            library.open({.path = QDir::cleanPath(QFileInfo(path).absoluteFilePath())});
        } else {
            images.append(path);
        }
    }
    if (!images.isEmpty()) {
        m_inspectsOwnPhoto = sampleAt(images.front()) == nullptr;
        m_inspectsOwnChoice = true;
        selection.clear();
    }
    if (!images.isEmpty() || (inspector.current().photo.isNull() && !inspector.isBusy())) {
        inspector.open(images);
    }
}

void Workspace::open(const QMimeData& data)
{
    if (const QStringList paths = localPaths(data); !paths.isEmpty()) {
        open(paths);
    } else if (const auto image = data.imageData().value<QImage>(); !image.isNull()) {
        m_inspectsOwnPhoto = true;
        m_inspectsOwnChoice = true;
        selection.clear();
        inspector.openPixels(image);
    } else {
        tasks.tell(
            QObject::tr(
                "There is nothing to open in that. Copy or drag an image, or a file on this computer."),
            true);
    }
}

bool Workspace::canOpen(const QMimeData& data)
{
    return data.hasImage() || !localPaths(data).isEmpty();
}

void Workspace::download(const DatasetArchive& archive, const QString& folder)
{
    const auto fetch = [archive, folder](const Job& job) {
        return QObject::tr("%1 is in %2.").arg(archive.name, downloadDataset(archive, folder, job));
    };
    tasks.start(QObject::tr("Downloading %1").arg(archive.name), fetch,
                [this, path = QDir(folder).filePath(archive.name)] { open({path}); });
}

bool Workspace::stepsThroughBrowser() const
{
    return browse.listing().size() > 0 &&
           (selection.currentPosition() || inspector.sequence().paths.isEmpty());
}

void Workspace::step(int steps)
{
    if (stepsThroughBrowser()) {
        selection.step(steps);
    } else {
        inspector.step(steps);
    }
}

void Workspace::inspect(const Catalogue& catalogue, const Entry& entry)
{
    if (const std::optional<std::size_t> position = browse.listing().positionOf(catalogue.keyOf(entry))) {
        selection.pick(*position);
    } else if (const OpenSet* set = library.find(catalogue.sets[entry.set].id)) {
        selection.clear();
        inspector.openAlone(set->source.pathOf(*entry.image),
                            entry.trueClass == noIndex ? std::string() : catalogue.classes[entry.trueClass]);
    }
}

QString Workspace::attributeName(std::size_t attribute) const
{
    return QString::fromStdString(readableAttribute(engine.model()->attributeNames[attribute]));
}

const OpenSet* Workspace::setOf(const Entry& entry) const
{
    return library.find(browse.listing().catalogue->sets[entry.set].id);
}

} // namespace apn

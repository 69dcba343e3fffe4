#include "ui/state/wiring/app_state.h"

#include "core/datasets/archive_download.h"
#include "core/model_files/model_file.h"
#include "core/runs/built_in_model.h"
#include "ui/state/common/samples.h"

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

AppState::AppState(const AppOptions& options, QSettings& userSettings)
    : settings(&userSettings)
    , recentFiles(userSettings)
    , runner(
          {.modelPath = options.start.saved.model.isEmpty() ? defaultModelPath() : options.start.saved.model,
           .device = options.device,
           .threads = options.threads,
           .precision = options.precision,
           .open = options.openClassifier})
    , inspector(runner)
    , heatmaps(inspector, userSettings)
    , openSets(runner, options.runCache)
    , edits(tags)
    , browse(runner, openSets, tags, edits, taus)
    , selection(browse)
    , threshold({.runner = &runner,
                 .inspector = &inspector,
                 .openSets = &openSets,
                 .browse = &browse,
                 .selection = &selection,
                 .taus = &taus})
    , metrics(openSets, browse, threshold)
    , reviews({.openSets = openSets, .browse = browse, .threshold = threshold})
    , find({.openSets = openSets,
            .browse = browse,
            .selection = selection,
            .inspector = inspector,
            .heatmaps = heatmaps,
            .sources = [this] { return exports.sources(); }})
    , whatIf(runner, inspector)
    , exports(*this)
    , models(*this, options.modelFolder)
    , keeper(*this, options.start)
{
    connectInspector();
    connectOpenSets();
    runner.load();
}

AppState::~AppState()
{
    // The other workers end first, and may be waiting for a batch that is queued behind the download.
    runner.cancelDownload();
}

void AppState::connectInspector()
{
    QObject::connect(&inspector, &Inspector::opened, &inspector,
                     [this](const QString& path) { recentFiles.add(path); });
    QObject::connect(&selection, &Selection::picked, &inspector, [this] {
        m_inspectsOwnPhoto = false;
        inspectAlone(*browse.listing().ranking, browse.listing().at(selection.currentPosition().value_or(0)));
    });
    QObject::connect(&inspector, &Inspector::regionMarked, &find, [this](const QRectF& region) {
        find.askLikeInspected(PhotoRegion{
            .left = region.left(), .top = region.top(), .width = region.width(), .height = region.height()});
    });
    const auto tell = [this](const QString& problem) { tasks.tell(problem, true); };
    QObject::connect(&whatIf, &WhatIfState::failed, &tasks, tell);
    QObject::connect(&browse, &BrowseState::failed, &tasks, tell);
    QObject::connect(&runner, &ModelRunner::modelChanging, &heatmaps, [this] {
        heatmaps.selectAttribute(std::nullopt);
        selection.clear();
        m_inspectsOwnChoice = m_inspectsOwnChoice && !inspector.current().told;
    });
    // The first images of a dataset take the place of the sample, and never that of the user's own
    // photograph.
    QObject::connect(&browse, &BrowseState::listingChanged, &inspector, [this] {
        if (!m_inspectsOwnChoice && browse.listing().size() > 0) {
            m_inspectsOwnChoice = true;
            selection.pick(0);
        }
    });
    // The verdict names the true class, which an edit changes.
    QObject::connect(&browse, &BrowseState::listingChanged, &inspector, [this] {
        const Listing& listing = browse.listing();
        if (const std::optional<std::size_t> position = selection.currentPosition();
            position && m_inspectedClass &&
            *m_inspectedClass != listing.ranking->className(listing.at(*position).trueClass)) {
            inspectAlone(*listing.ranking, listing.at(*position));
        }
    });
}

void AppState::connectOpenSets()
{
    QObject::connect(&openSets, &OpenSets::notice, &tasks, [this](const QString& text) { tasks.tell(text); });
    QObject::connect(&openSets, &OpenSets::setMoved, &tags, &TagStore::moveSet);
    QObject::connect(&openSets, &OpenSets::setMoved, &edits, &EditStore::moveSet);
    QObject::connect(&openSets, &OpenSets::datasetMoved, &edits, &EditStore::moveSet);
    QObject::connect(&openSets, &OpenSets::setMoved, &exports, &Exports::moveSet);
    QObject::connect(&openSets, &OpenSets::setOpened, &browse, [this](const OpenSet& set, bool chosenByUser) {
        if (!chosenByUser) {
            return;
        }
        recentFiles.add(set.request.path);
        // A run of the other built-in model gets that model, and with it its heatmaps.
        if (openSets.isForeign() && runner.modelPath() == defaultModelPath() &&
            builtInModelFor({set.request.path}) == smallModelPath()) {
            runner.switchModel(smallModelPath());
        }
    });
    QObject::connect(&openSets, &OpenSets::scoresChanged, &browse, [this] {
        if (openSets.sets().empty()) {
            browse.setFilter({});
            selection.clear();
        }
    });
    QObject::connect(&openSets, &OpenSets::setRead, &thumbnails, &Thumbnails::clear);
}

void AppState::open(const QStringList& paths)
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
            openSets.open({.path = QDir::cleanPath(QFileInfo(path).absoluteFilePath())});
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

void AppState::open(const QMimeData& data)
{
    if (const QStringList paths = localPaths(data); !paths.isEmpty()) {
        open(paths);
    } else if (const auto image = data.imageData().value<QImage>(); !image.isNull()) {
        m_inspectsOwnPhoto = true;
        m_inspectsOwnChoice = true;
        selection.clear();
        inspector.openPixels(image);
    } else {
        tasks.tell(QObject::tr("That is not something that APN Scope can open. Copy or drag an image, or a "
                               "file on this computer."),
                   true);
    }
}

bool AppState::canOpen(const QMimeData& data)
{
    return data.hasImage() || !localPaths(data).isEmpty();
}

void AppState::download(const DatasetArchive& archive, const QString& folder)
{
    const auto fetch = [archive, folder](const Job& job) {
        return QObject::tr("%1 is in %2.").arg(archive.name, downloadDataset(archive, folder, job));
    };
    tasks.start(QObject::tr("Downloading %1").arg(archive.name), fetch,
                [this, path = QDir(folder).filePath(archive.name)] { open({path}); });
}

bool AppState::stepsThroughBrowser() const
{
    return browse.listing().size() > 0 &&
           (selection.currentPosition() || inspector.sequence().paths.isEmpty());
}

void AppState::step(int steps)
{
    if (stepsThroughBrowser()) {
        selection.step(steps);
    } else {
        inspector.step(steps);
    }
}

void AppState::inspect(const RankedImages& ranking, const RankedRow& entry)
{
    if (const std::optional<std::size_t> position = browse.listing().positionOf(ranking.keyOf(entry))) {
        selection.pick(*position);
    } else {
        selection.clear();
        inspectAlone(ranking, entry);
    }
}

void AppState::inspectAlone(const RankedImages& ranking, const RankedRow& entry)
{
    const OpenSet* set = openSets.find(ranking.sets[entry.set].id);
    if (set == nullptr || entry.image->name.empty()) {
        return;
    }
    m_inspectedClass = ranking.className(entry.trueClass);
    std::optional<ToldVerdict> told;
    if (set->source.modelHash.empty() || set->source.modelHash != runner.modelHash()) {
        told = {.source = ranking.sets[entry.set].name,
                .className = ranking.className(entry.predictedClass),
                .image = *entry.image};
    }
    inspector.openAlone(set->source.pathOf(*entry.image), ranking.className(entry.trueClass), told,
                        set->source.followsSubject ? CropChoice::Auto : CropChoice::Centre);
}

} // namespace apn

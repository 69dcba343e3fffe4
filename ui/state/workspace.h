#pragma once

#include "ui/state/exports.h"
#include "ui/state/heatmap_state.h"
#include "ui/state/inspector.h"
#include "ui/state/metrics_state.h"
#include "ui/state/model_shelf.h"
#include "ui/state/recent_files.h"
#include "ui/state/score_reviews.h"
#include "ui/state/selection.h"
#include "ui/state/task_runner.h"
#include "ui/state/threshold_state.h"
#include "ui/state/thumbnails.h"
#include "ui/state/what_if_state.h"
#include "ui/state/workspace_keeper.h"

class QMimeData;

namespace apn {

struct DatasetArchive;

struct WorkspaceOptions
{
    StartingPoint start;
    std::string device = "auto";
    int threads = 0;
    QString runCache; ///< the folder for the runs that the window makes
};

/// All the state of one window. Widgets call its parts' setters and follow their signals, and never each
/// other's.
struct Workspace
{
    /// Starts to load the model and the saved sets. `userSettings` must outlive it.
    Workspace(const WorkspaceOptions& options, QSettings& userSettings);
    ~Workspace();
    Q_DISABLE_COPY_MOVE(Workspace)

    /// Images go to the inspector; folders, runs and tables to the library; a model or a checkpoint to the
    /// shelf; and a workspace to another window.
    void open(const QStringList& paths);
    /// What was dropped or pasted: files, pixels, or a path as text.
    void open(const QMimeData& data);
    static bool canOpen(const QMimeData& data);
    /// Downloads it into the folder, and opens it.
    void download(const DatasetArchive& archive, const QString& folder);

    /// The next images that the browser lists take the place of the one that is inspected.
    void showFirstListed() { m_inspectsOwnChoice = false; }
    /// Whether the arrow keys move through the browser, and not through the inspected image's folder.
    bool stepsThroughBrowser() const;
    void step(int steps);

    /// Makes it the inspected image, and the browser's current one if that lists it.
    void inspect(const Catalogue& catalogue, const Entry& entry);

    /// The readable name of one of the model's attributes.
    QString attributeName(std::size_t attribute) const;
    /// The set that a listed image is from; null if it was closed a moment ago.
    const OpenSet* setOf(const Entry& entry) const;

    QSettings* settings;
    RecentFiles recentFiles;
    Engine engine;
    Inspector inspector;
    HeatmapState heatmaps;
    Library library;
    TagStore tags;
    BrowseState browse;
    Selection selection;
    ThresholdState threshold;
    MetricsState metrics;
    ScoreReviews reviews;
    WhatIfState whatIf;
    Thumbnails thumbnails;
    TaskRunner tasks;
    Exports exports;
    ModelShelf models;
    WorkspaceKeeper keeper;

private:
    void connectInspector();
    void connectLibrary();

    bool m_inspectsOwnChoice = false;
    bool m_inspectsOwnPhoto = false; ///< neither a sample nor a dataset's
};

} // namespace apn

#pragma once

#include "ui/state/browse/edit_store.h"
#include "ui/state/browse/metrics_state.h"
#include "ui/state/browse/open_sets.h"
#include "ui/state/browse/score_reviews.h"
#include "ui/state/browse/selection.h"
#include "ui/state/browse/tag_store.h"
#include "ui/state/browse/threshold_state.h"
#include "ui/state/common/recent_files.h"
#include "ui/state/common/task_runner.h"
#include "ui/state/common/thumbnails.h"
#include "ui/state/finding/find_state.h"
#include "ui/state/inspect/heatmap_state.h"
#include "ui/state/inspect/inspector.h"
#include "ui/state/inspect/what_if_state.h"
#include "ui/state/wiring/exports.h"
#include "ui/state/wiring/model_shelf.h"
#include "ui/state/wiring/workspace_keeper.h"

class QMimeData;

namespace apn {

struct DatasetArchive;

struct AppOptions
{
    StartingPoint start;
    std::string device = "auto";
    int threads = 0;
    NetworkPrecision precision = NetworkPrecision::Auto;
    QString runCache;    ///< the folder for the runs that the window makes
    QString modelFolder; ///< and for its models
    decltype(RunnerOptions::open) openClassifier = apn::openClassifier;
};

/// All the state of one window. Widgets call its parts' setters and follow their signals, and never each
/// other's.
struct AppState
{
    /// Starts to load the model and the saved sets. `userSettings` must outlive it.
    AppState(const AppOptions& options, QSettings& userSettings);
    ~AppState();
    Q_DISABLE_COPY_MOVE(AppState)

    /// Images go to the inspector; folders, runs and tables to the open sets; a model or a checkpoint to the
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
    void inspect(const RankedImages& ranking, const RankedRow& entry);

    QSettings* settings;
    RecentFiles recentFiles;
    ModelRunner runner;
    Inspector inspector;
    HeatmapState heatmaps;
    OpenSets openSets;
    TagStore tags;
    EditStore edits;
    TauChoices taus;
    BrowseState browse;
    Selection selection;
    ThresholdState threshold;
    MetricsState metrics;
    ScoreReviews reviews;
    FindState find;
    WhatIfState whatIf;
    Thumbnails thumbnails;
    TaskRunner tasks;
    Exports exports;
    ModelShelf models;
    WorkspaceKeeper keeper;

private:
    void connectInspector();
    void connectOpenSets();
    void inspectAlone(const RankedImages& ranking, const RankedRow& entry);

    std::optional<std::string> m_inspectedClass; ///< the true one of the last row that was inspected
    bool m_inspectsOwnChoice = false;
    bool m_inspectsOwnPhoto = false; ///< neither a sample nor a dataset's
};

} // namespace apn

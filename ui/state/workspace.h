#pragma once

#include "ui/state/heatmap_state.h"
#include "ui/state/inspector.h"
#include "ui/state/recent_files.h"
#include "ui/state/threshold_state.h"

namespace apn {

/// All the state of one window. Widgets call its parts' setters and follow their signals, and never each
/// other's.
struct Workspace
{
    /// Starts to load the model. `settings` must outlive it.
    Workspace(const EngineOptions& options, QSettings& userSettings);

    /// The readable name of one of the model's attributes.
    QString attributeName(std::size_t attribute) const;

    QSettings* settings;
    Engine engine;
    Inspector inspector;
    HeatmapState heatmaps;
    ThresholdState threshold;
    RecentFiles recentFiles;
};

} // namespace apn

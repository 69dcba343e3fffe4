#pragma once

#include "ui/state/browse_state.h"
#include "ui/state/library.h"
#include "ui/state/tag_store.h"

namespace apn {

/// The newest workspace format that this program reads, and the one that it writes. See docs/file-formats.md.
inline constexpr int workspaceFormatVersion = 1;

/// All that a workspace file holds. Paths are absolute here, and relative too in the file.
struct SavedWorkspace
{
    QString model; ///< empty for the default one
    std::string modelHash;
    std::vector<SetRequest> sets;
    Tags tags;
    Filter filter;
    Sorting sorting;
    Binning binning;
    std::optional<double> tau; ///< absent for the one that comes with the scores
    QString tauRule;
    std::optional<BrowseState::Fit> fit;
    bool tableView = false;
    QByteArray layout; ///< of the window's docks
};

bool isWorkspacePath(const QString& path);

/// Both throw Error. Writing is atomic.
SavedWorkspace readWorkspace(const QString& path);
void writeWorkspace(const QString& path, const SavedWorkspace& workspace);

} // namespace apn

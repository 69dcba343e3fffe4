#pragma once

#include "ui/document/tags.h"
#include "ui/document/workspace_values.h"

namespace apn {

/// The newest workspace format that this program reads, and the one that it writes. See docs/file-formats.md.
inline constexpr int workspaceFormatVersion = 5;

/// All that a workspace file holds. Paths are absolute here, and relative too in the file.
struct SavedWorkspace
{
    QString model; ///< empty for the default one
    std::string modelHash;
    std::vector<SetRequest> sets;
    AllTags tags;
    Edits edits;
    std::vector<SavedFigure> figures;
    Filter filter;
    /// Before version 4, a filter on all splits was also the default for sets that have no split. It is read
    /// as the present default, and this says to widen it again if a set has both splits.
    bool showedAllSplits = false;
    Sorting sorting;
    Binning binning;
    ClassOptions classes;
    Score score = Score::Confidence;
    TauChoice threshold;                        ///< of p(x)
    std::map<Score, TauChoice> scoreThresholds; ///< of the others that the user has set
    bool tableView = false;
    QByteArray layout; ///< of the window's docks

    TauChoice choiceFor(Score wanted) const
    {
        if (wanted == Score::Confidence) {
            return threshold;
        }
        return scoreThresholds.contains(wanted) ? scoreThresholds.at(wanted) : TauChoice();
    }
};

/// Of the reliability diagram and the metrics in the window.
inline constexpr int mostBinsShown = 100;

bool isWorkspacePath(const QString& path);

/// Both throw Error. Writing is atomic.
SavedWorkspace readWorkspace(const QString& path);
void writeWorkspace(const QString& path, const SavedWorkspace& workspace);

/// What --edits names: a workspace or a table. An empty path gives none. Throws Error.
Edits readEdits(const QString& path);

} // namespace apn

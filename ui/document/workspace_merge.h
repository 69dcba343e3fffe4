#pragma once

#include "ui/document/workspace_file.h"

namespace apn {

/// Those that the user has chosen.
std::map<Score, double> tausOf(const SavedWorkspace& workspace);

/// What a window knows of its file, which another window may have too.
struct KnownWorkspace
{
    SavedWorkspace own;                 ///< the window's own part of its last save
    std::map<Score, double> tausInFile; ///< those that it is free to replace, beside its own
    bool named = false;
};

struct MergedWorkspace
{
    SavedWorkspace workspace;
    /// Another window has chosen a τ that this one's τ or model would erase. Only the tags and figures are
    /// then this window's.
    bool conflict = false;
};

/// The file's content with this window's changes.
MergedWorkspace merged(const SavedWorkspace& inFile, const KnownWorkspace& known, SavedWorkspace now);

} // namespace apn

#pragma once

#include "ui/document/workspace_file.h"

class QSettings;

namespace apn {

/// What a window starts from.
struct StartingPoint
{
    QString path; ///< the workspace file that is kept up to date; empty for none
    SavedWorkspace saved;
    QString problem;                    ///< why the last workspace did not come back
    QString unnamedPath;                ///< the file of workspaces that have no name
    std::map<Score, double> tausInFile; ///< as it was read, also where `saved` does not take them over
};

/// The file of the workspace that a window had last.
QString lastWorkspacePath(const QSettings& settings, const QString& unnamedPath);
void setLastWorkspacePath(QSettings& settings, const QString& path);

/// With nothing asked for, the last workspace. Otherwise a new one, which takes over the tags and figures in
/// `unnamedPath`, the file of workspaces that have no name. Throws Error if `paths` names a workspace that
/// cannot be read.
StartingPoint startingPoint(const QStringList& paths, const QString& model, const QSettings& settings,
                            const QString& unnamedPath);

/// A new, unnamed workspace on this model, with the tags and figures of the last one.
StartingPoint freshStart(const QString& model, const QString& unnamedPath);

} // namespace apn

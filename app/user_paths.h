#pragma once

#include <QStandardPaths>

// Where the program keeps things for the user, for the window and the commands alike.

namespace apn {

inline QString runCachePath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + u"/apnscope/runs";
}

inline QString unnamedWorkspacePath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + u"/apnscope/last.apnspace";
}

} // namespace apn

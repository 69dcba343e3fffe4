#pragma once

#include <QStringList>

namespace apn {

/// The built-in model to use where the user has named none: the one that scored the first run among these
/// paths, or else the default one.
QString builtInModelFor(const QStringList& paths);

} // namespace apn

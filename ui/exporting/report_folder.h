#pragma once

#include <QByteArray>
#include <QStringList>

#include <map>

namespace apn {

/// Puts the files, by their names, in place of an earlier report's. Only what a report wrote and no one has
/// changed since is replaced or removed. Throws Error, and writes nothing, if any other file is in the way.
void replaceReport(const QString& folder, const std::map<QString, QByteArray>& files);

/// Makes the folder, and throws the Error that replaceReport() would for files whose names match these
/// wildcards. For use before long work.
void requireRoomForReport(const QString& folder, const QStringList& patterns);

} // namespace apn

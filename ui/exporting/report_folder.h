#pragma once

#include <QByteArray>
#include <QString>

#include <map>

namespace apn {

/// Puts the files, by their names, in place of an earlier report's. Only what a report wrote and no one has
/// changed since is replaced or removed. Throws Error, and writes nothing, if any other file is in the way.
void replaceReport(const QString& folder, const std::map<QString, QByteArray>& files);

} // namespace apn

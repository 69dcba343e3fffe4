#pragma once

#include "core/files/json.h"

#include <QDir>

namespace apn {

/// A path as another file holds it. It has both forms, so that it still leads there when the two are moved
/// together, and when the holder is moved alone. An empty path is null.
inline Json storePath(const QString& path, const QString& holder)
{
    if (path.isEmpty()) {
        return nullptr;
    }
    const QString whole = QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    return {{"relative", QFileInfo(holder).absoluteDir().relativeFilePath(whole).toStdString()},
            {"absolute", whole.toStdString()}};
}

/// The relative form if something is there, and otherwise the absolute one.
inline QString loadPath(const Json& stored, const QString& holder)
{
    if (stored.is_null()) {
        return {};
    }
    const QString beside = QDir::cleanPath(
        QFileInfo(holder).absoluteDir().filePath(QString::fromStdString(stored.at("relative"))));
    return QFileInfo::exists(beside) ? beside : QString::fromStdString(stored.at("absolute"));
}

} // namespace apn

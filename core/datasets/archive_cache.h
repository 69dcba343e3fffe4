#pragma once

#include "core/base/job.h"

#include <QStringList>

namespace apn {

/// Goes by the ending. It includes kinds that cannot be unpacked, such as rar, so that the refusal says so.
bool isArchivePath(const QString& path);

/// An archive's file name without its endings.
QString archiveStem(const QString& path);

/// The folder that holds an archive's files, in the user's cache. It is unpacked unless it is there and the
/// archive has not changed. Any other path is returned as it is. `passedOver` gets the entries that are no
/// files. Throws Error or Cancelled, and then leaves nothing behind.
QString unpacked(const QString& path, const Job& job, QStringList* passedOver = nullptr);

} // namespace apn

#pragma once

#include "core/base/job.h"

#include <QStringList>

namespace apn {

struct UnpackingLimits
{
    qint64 bytes = qint64{256} << 30;
    /// Photographs hardly shrink, so past `smallBytes` an archive may grow only this many times.
    qint64 growth = 100;
    qint64 smallBytes = qint64{1} << 30;
    qint64 entries = 5'000'000;
};

/// Unpacks a zip or a tar file, compressed or not, into a folder that it makes. Only plain files are made,
/// and none lands outside it. A link to a file of the archive becomes that file. Returns the names of the
/// other links and of special files. Throws Error or Cancelled, and leaves what it has written.
QStringList unpackArchive(const QString& path, const QString& folder, const Job& job,
                          const UnpackingLimits& limits = {});

} // namespace apn

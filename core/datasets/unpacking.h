#pragma once

#include "core/base/job.h"

#include <QString>

namespace apn {

/// Unpacks a tar file, compressed with gzip or not, into a folder that it makes. Only plain files are
/// taken, and none lands outside it. Throws Error or Cancelled.
void unpackArchive(const QString& path, const QString& folder, const Job& job);

} // namespace apn

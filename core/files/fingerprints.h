#pragma once

#include "core/base/job.h"
#include "core/model/image_record.h"

#include <QStringList>

#include <string>

namespace apn {

/// The SHA-256 of a file, in hex. Empty if it cannot be read.
std::string contentHash(const QString& path);
/// From such a hash. 0 for an empty one.
Fingerprint contentPrint(std::string_view sha256);

/// Of an image's name in its dataset, without the ending. A file name of the form that CUB, AWA2 or SUN have
/// is known in any folder. Any other name counts whole, and only in a `published` layout; elsewhere it gives
/// 0.
Fingerprint namePrint(const QString& name, bool published);

/// For each file, the place of the first one with the same bytes, which may be its own. Only files that share
/// their size are read. With a `boundary`, only copies from that place on of files before it are sure to be
/// found. Throws Cancelled.
std::vector<qsizetype> firstWithSameBytes(const QStringList& paths, const Job& job, qsizetype boundary = 0);

} // namespace apn

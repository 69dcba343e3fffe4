#pragma once

#include "core/base/job.h"

#include <QStringList>

#include <span>

namespace apn {

/// For each file, the place of the first one that shows the same photograph, as firstCopies() judges it.
/// `originals` is from firstWithSameBytes(), and is all that is said of a file that is unreadable or plain.
///
/// It decodes them all, and a training is planned anew for each preview. So the answer is kept in the user's
/// cache until a file changes. Throws Cancelled.
std::vector<qsizetype> firstNearCopies(const QStringList& paths, std::span<const qsizetype> originals,
                                       const Job& job);

} // namespace apn

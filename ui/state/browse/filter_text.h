#pragma once

#include "core/sets/analysis.h"

#include <QStringList>

namespace apn {

/// Each criterion that differs from the default, in a few words of plain text.
QStringList describeFilter(const Filter& filter, Score score);

} // namespace apn

#pragma once

#include "core/domain/analysis.h"

#include <QStringList>

namespace apn {

/// Each criterion that differs from the default, in a few words of plain text.
QStringList describeFilter(const Filter& filter, Score score);

// The choices' names, in the order of their enumerations.
QStringList choiceNames(OutcomeChoice kind);
QStringList choiceNames(VerdictChoice kind);
QStringList choiceNames(FamiliarityChoice kind);
QStringList choiceNames(SplitChoice kind);
QStringList choiceNames(RoleChoice kind);

} // namespace apn

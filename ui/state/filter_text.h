#pragma once

#include "core/domain/filter.h"

#include <QStringList>

namespace apn {

/// Each active criterion in a few words of plain text.
QStringList describe(const Filter& filter);

// The choices' names, in the order of their enumerations. The first stands for no criterion.
QStringList choiceNames(OutcomeChoice);
QStringList choiceNames(VerdictChoice);
QStringList choiceNames(FamiliarityChoice);
QStringList choiceNames(SplitChoice);
QStringList choiceNames(RoleChoice);

} // namespace apn

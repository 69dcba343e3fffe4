#pragma once

#include "core/domain/filter.h"

#include <QStringList>

namespace apn {

/// Each active criterion in a few words of plain text.
QStringList describe(const Filter& filter);

// The choices' names, in the order of their enumerations. The first stands for no criterion.
QStringList choiceNames(OutcomeChoice kind);
QStringList choiceNames(VerdictChoice kind);
QStringList choiceNames(FamiliarityChoice kind);
QStringList choiceNames(SplitChoice kind);
QStringList choiceNames(RoleChoice kind);

} // namespace apn

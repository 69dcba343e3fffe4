#pragma once

#include "core/domain/analysis.h"

#include <QStringList>

namespace apn {

/// Each active criterion of its filter, in a few words of plain text.
QStringList describeFilter(const Analysis& analysis);

// The choices' names, in the order of their enumerations. The first stands for no criterion.
QStringList choiceNames(OutcomeChoice kind);
QStringList choiceNames(VerdictChoice kind);
QStringList choiceNames(FamiliarityChoice kind);
QStringList choiceNames(SplitChoice kind);
QStringList choiceNames(RoleChoice kind);

} // namespace apn

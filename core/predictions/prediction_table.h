#pragma once

#include "core/base/error.h"
#include "core/predictions/column_mapping.h"
#include "core/sets/scores.h"

namespace apn {

/// What a table of predictions says.
struct Predictions
{
    /// One, or two if its `is_ood` column has both values, the OOD one last. They have no names yet.
    std::vector<ScoreSet> sets;
    std::optional<Error> labelFault; ///< why its labels cannot tell right from wrong
    std::vector<std::string> notes;  ///< how it was understood, where it could be read another way
    std::map<ColumnRole, std::vector<qsizetype>> columns; ///< those that were read in each role

    /// Of one of the sets, in words.
    std::string summaryOf(const ScoreSet& set) const;
};

/// docs/predictions.md has the columns and the formats. Throws Error.
Predictions readPredictionTable(const QString& path, const ColumnMapping& mapping = {});

/// Whether the file is for readPredictionTable(), if only to be refused. A list of images is not.
bool isPredictionTable(const QString& path);

} // namespace apn

#pragma once

#include "core/runs/score_source.h"

#include <QStringList>

namespace apn {

/// See readScores(), and docs/file-formats.md for the columns.
std::vector<ScoreSource> readPredictionTable(const QString& path);

/// The names that the column of confidences may have, in order of preference.
const QStringList& confidenceColumns();

} // namespace apn

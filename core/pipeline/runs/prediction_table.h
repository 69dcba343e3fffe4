#pragma once

#include "core/pipeline/runs/score_source.h"

namespace apn {

/// See readScores(), and docs/file-formats.md for the columns.
std::vector<ScoreSource> readPredictionTable(const QString& path);

} // namespace apn

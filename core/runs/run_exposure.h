#pragma once

#include "core/model/model.h"
#include "core/runs/run_file.h"
#include "core/runs/score_source.h"

namespace apn {

// Which of a run's images went into a model.

ImagePrint printOf(const RunRecord& row, bool published);

/// A run that was scored before its model had its present record, or any, gets that record's marks as well.
/// One that does not record its model's γ gets that too.
/// The file stays as it is, and so does a run of another model. Throws Error.
void markSeenImages(ScoreSource& source, const Model& model);

/// Images' ids, by their run's path.
using RunImages = std::map<QString, std::set<std::uint32_t>>;

/// Notes them in the model's record, as having calibrated it. Throws Error.
void recordCalibration(Model& model, const RunImages& images);

} // namespace apn

#pragma once

#include "core/runs/score_export.h"
#include "core/runs/score_source.h"

namespace apn {

/// Writes readable `images` of a run as a .npz file, whose arrays docs/finding.md lists. An array that some
/// of them lack is left out, with a notice. Atomic. Throws Error or Cancelled.
void writeArrays(const QString& path, const ScoreSource& run, std::span<const ExportedImage> images,
                 const std::string& notes, const Job& job = {});

} // namespace apn

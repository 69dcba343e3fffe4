#pragma once

#include "core/model/model.h"

#include <QString>

namespace apn {

/// The newest model format that this program reads, and the one that it writes. See docs/file-formats.md.
inline constexpr int modelFormatVersion = 3;

/// The model that is built into the program.
QString defaultModelPath();

/// Whether the file is for importCheckpoint(): it is named as weights are, and is not one of our models. At
/// most its header is read.
bool isCheckpointPath(const QString& path);

/// Throws Error, with the file and the cause, unless the file is a whole and consistent model.
Model readModel(const QString& path);

/// Atomic. Throws Error.
void writeModel(const QString& path, const Model& model);

} // namespace apn

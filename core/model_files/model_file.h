#pragma once

#include "core/model/model.h"

#include <QString>

namespace apn {

/// The newest model format that this program reads, and the one that it writes. See docs/file-formats.md.
inline constexpr int modelFormatVersion = 4;

/// The two bird models that are built into the program. The small one is quicker and less accurate. Released
/// runs and workspaces were made with it, so it never changes.
QString defaultModelPath();
QString smallModelPath();
bool isBuiltInModel(const QString& path);

/// Whether the path is for importModel(): a file that is named as weights or ONNX files are and is not one of
/// our models, or a folder that transformers or timm has saved. At most a header is read.
bool isCheckpointPath(const QString& path);

/// Throws Error, with the file and the cause, unless the file is a whole and consistent model.
Model readModel(const QString& path);

/// Atomic. Throws Error.
void writeModel(const QString& path, const Model& model);

} // namespace apn

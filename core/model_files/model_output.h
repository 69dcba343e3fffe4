#pragma once

#include "core/files/file_io.h"
#include "core/weights/weights_file.h"

#include <QFileInfo>

namespace apn {

/// Throws Error now where writing the model would fail after the work, or would replace the file that it is
/// made from.
inline void requireModelOutput(const QString& output, const QString& source, const QString& sourceKind)
{
    if (QFileInfo::exists(output) &&
        QFileInfo(output) == QFileInfo(QFileInfo(source).isDir() ? weightsFileIn(source) : source)) {
        throw fileError(output, QStringLiteral("the model would overwrite its own %1").arg(sourceKind),
                        QStringLiteral("Give it another name."));
    }
    requireWritable(output);
}

} // namespace apn

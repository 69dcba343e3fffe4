#pragma once

#include "ui/exporting/export_spec.h"

namespace apn {

/// A figure or a table that a workspace can make again. `spec.rescore` is set if it is of the workspace's
/// model, and so follows that model and its τ.
struct SavedFigure
{
    QString output; ///< absolute
    ExportSpec spec;

    bool operator==(const SavedFigure&) const = default;
};

} // namespace apn

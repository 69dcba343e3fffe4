#pragma once

#include "ui/exporting/export_spec.h"

namespace apn {

/// What it takes to open a set again.
struct SetRequest
{
    QString path;            ///< a dataset, a run or a table; absolute
    std::optional<bool> ood; ///< absent leaves it to what is found
    QString imageFolder;     ///< where the user said that a run's or a table's images are
    bool rescore = false;  ///< a run stands for its dataset, since the user has switched away from its model
    ColumnMapping mapping; ///< of a table; its paths are absolute
    int bitDepth = 0;      ///< that the user chose for its 16-bit images, or 0
};

/// What the user has made of one τ.
struct TauChoice
{
    std::optional<double> tau; ///< absent for the one that comes with the scores
    QString rule;
    std::optional<TauFit> fit;
};

/// A figure or a table that a workspace can make again. `spec.rescore` is set if it is of the workspace's
/// model, and so follows that model and its τ.
struct SavedFigure
{
    QString output; ///< absolute
    ExportSpec spec;

    bool operator==(const SavedFigure&) const = default;
};

} // namespace apn

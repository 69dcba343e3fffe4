#pragma once

#include "core/files/table_reader.h"
#include "core/predictions/column_mapping.h"

#include <memory>

namespace apn {

/// Each row takes a few hundred bytes of memory, however short it is in its file.
inline constexpr qsizetype maxTableRows = 20'000'000;

struct OpenTable
{
    std::unique_ptr<TableReader> rows;
    QStringList classNames; ///< by number, if a .npz has an array of them
};

/// A CSV file, or NumPy's arrays side by side. The array `probs` of two axes gives the columns probs_0,
/// probs_1 and so on, and that of a .npy is called `value`. Throws Error, which names a format that is not
/// read.
OpenTable openTable(const QString& path, const NamedColumns& named = {});

} // namespace apn

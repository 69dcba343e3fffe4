#pragma once

#include "core/layouts/image_index.h"

namespace apn {

/// A table's header and some of its rows, from which its columns are told.
struct TableSample
{
    QString path;
    QStringList keys; ///< by which its header was found
    QStringList header;
    QStringList names; ///< the header's cells as columnName() gives them
    std::vector<QStringList> rows;

    /// The column with the first of these names that it has. Throws Error if it has that twice.
    std::optional<qsizetype> column(const QStringList& wanted) const;
};

/// Throws Error.
TableSample sampleTable(const QString& path);

/// The column whose cells name images: one with a usual name, or else the one that names the most.
std::optional<qsizetype> findImageColumn(const TableSample& sample, ImageIndex& index,
                                         const ImageScope& scope);

struct LabelColumns
{
    qsizetype image = 0;
    std::optional<qsizetype> label;
    std::vector<qsizetype> oneHot; ///< in place of `label`: a column for each class, with 1 in the right one
    std::optional<qsizetype> split;
};

/// With `mustLabel`, the table is known to be about labels, so their column need not have a usual name.
/// Throws Error if several could hold them.
LabelColumns findLabelColumns(const TableSample& sample, qsizetype image, bool mustLabel,
                              const ListingChoices& choices);

/// 1 or 0 in any usual spelling, and false for an empty cell. Nothing for other text.
std::optional<bool> markIn(const QString& cell);

} // namespace apn

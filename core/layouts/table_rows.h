#pragma once

#include "core/layouts/label_columns.h"

namespace apn {

/// What a table says about one image.
struct TableRow
{
    /// Its name starts from the dataset's folder. Its split is that of the table's column, or else of its
    /// name.
    LayoutRow image;
    std::optional<std::size_t> place; ///< in the index, if it was found there
};

/// Where a table's images are looked for. `name` is its path from the dataset's folder.
ImageScope scopeOfTable(const QString& name, const ImageIndex& index, const ListingChoices& choices);

/// A row for each image that the table names. With `arePaths`, its cells are taken as they are and may not
/// repeat, and its name gives no split. Throws Error with the line.
std::vector<TableRow> readTableRows(const TableSample& sample, const LabelColumns& columns, ImageIndex& index,
                                    ImageScope scope, bool arePaths, const ListingChoices& choices,
                                    const Job& job);

/// A sentence that says which columns the labels come from.
std::string labelsInWords(const QString& name, const TableSample& sample, const LabelColumns& columns);

} // namespace apn

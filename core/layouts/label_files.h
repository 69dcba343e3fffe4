#pragma once

#include "core/datasets/dataset.h"

namespace apn {

/// Gives a folder's images, sorted by name, the labels and splits that its tables have for them, and adds
/// those that the tables list but the folder lacks. Class folders go before a table, unless its name is that
/// of a known format. `files` are the names of the folder's other files, from which the tables are taken out.
/// Sets the dataset's layout and label files, and adds to its notes. Throws Error.
void readLabelFiles(std::vector<LayoutRow>& images, QStringList& files, const ListingChoices& choices,
                    Dataset& dataset, const Job& job);

} // namespace apn

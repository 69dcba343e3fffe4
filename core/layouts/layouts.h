#pragma once

#include "core/datasets/dataset.h"

namespace apn {

class CsvReader;

/// One way in which a dataset lies on disk. Its functions throw Error if the dataset is faulty.
struct DatasetLayout
{
    std::string_view key;
    /// Whether the folder or file has this layout.
    bool (*detect)(const QString& path) = nullptr;
    /// Every image that it lists, present or not.
    Dataset (*list)(const QString& path, const Job& job) = nullptr;
    /// Adds the attributes' names and values to what was listed, and gives the path of xlsa17's
    /// att_splits.mat if there is one. Null for a layout without attributes.
    QString (*describe)(Dataset& dataset, const Job& job) = nullptr;
    bool published = false; ///< as in Dataset
};

DatasetLayout imageTableLayout();
DatasetLayout cubLayout();
DatasetLayout awa2Layout();
DatasetLayout sunLayout();
DatasetLayout folderLayout();

/// The first that detects a path reads it, and the last takes any folder.
inline constexpr std::array datasetLayouts{imageTableLayout, cubLayout, awa2Layout, sunLayout, folderLayout};

DatasetLayout layoutAt(const QString& path);

/// Gives the dataset other classes. `indices` has the new number of each of its present ones.
void replaceClasses(Dataset& dataset, std::vector<std::string> names,
                    const std::vector<std::size_t>& indices);

/// What people call a split. Nothing for any other word.
std::optional<Split> splitCalled(const QString& word);
/// Of the table's present row. Throws Error for any other word.
Split splitOfRow(const CsvReader& table, std::optional<qsizetype> column);

/// The names that a table's columns may have, in order of preference.
const QStringList& pathColumns();
const QStringList& labelColumns();

} // namespace apn

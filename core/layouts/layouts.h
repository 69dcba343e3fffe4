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
    Dataset (*list)(const QString& path, const ListingChoices& choices, const Job& job) = nullptr;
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

/// The folder, and then each that is the only subfolder of the one before.
QStringList foldersInside(const QString& folder);

struct LayoutPlace
{
    DatasetLayout layout;
    QString path; ///< to give to its functions
};

/// It unpacks an archive, and finds a layout inside folders that wrap it. Throws Error.
LayoutPlace findLayout(const QString& path, const Job& job);

/// Tells the user that these were not read, if there are any.
void passOver(Dataset& dataset, const QStringList& names, const char* reason);

/// Gives the dataset other classes. `indices` has the new number of each of its present ones.
void replaceClasses(Dataset& dataset, std::vector<std::string> names,
                    const std::vector<std::size_t>& indices);

/// What people call a split. Nothing for any other word.
std::optional<Split> splitCalled(const QString& word);
/// Of the table's present row. Throws Error for any other word.
Split splitOfRow(const CsvReader& table, std::optional<qsizetype> column);

/// The names that a table's columns may have, in order of preference.
const QStringList& pathColumns();
/// Those, and then the names for ids that may lack the folder and the ending.
const QStringList& imageColumns();
const QStringList& labelColumns();

} // namespace apn

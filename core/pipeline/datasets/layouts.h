#pragma once

#include "core/pipeline/datasets/dataset.h"

// The layouts that listDataset() tries, beside CUB's. Each gives every listed image, present or not, or
// nothing if the folder has another layout. They throw Error if it has theirs and is faulty.

namespace apn {

class CsvReader;

std::optional<Dataset> listAwa2(const QString& folder, const Job& job);
std::optional<Dataset> listSun(const QString& folder, const Job& job);

// These add the attributes' names and values to what was listed, and give the path of xlsa17's
// att_splits.mat, if there is one. They throw Error.

QString describeAwa2(Dataset& dataset, const Job& job);
QString describeSun(Dataset& dataset, const Job& job);

/// Gives the dataset other classes. `indices` has the new number of each of its present ones.
void replaceClasses(Dataset& dataset, std::vector<std::string> names,
                    const std::vector<std::size_t>& indices);

/// Any folder of images. Its subfolders are classes, or splits (train, val, test) that hold classes.
Dataset listFolder(const QString& folder, const Job& job);

/// A table with a `path` column, and perhaps `label` and `split`. Paths start from the table's folder.
Dataset listImageTable(const QString& path);

/// What people call a split. Nothing for any other word.
std::optional<Split> splitCalled(const QString& word);
/// Of the table's present row. Throws Error for any other word.
Split splitOfRow(const CsvReader& table, std::optional<qsizetype> column);

/// The names that a table's columns may have, in order of preference.
const QStringList& pathColumns();
const QStringList& labelColumns();

} // namespace apn

#pragma once

#include "core/base/error.h"
#include "core/datasets/dataset.h"

namespace apn {

/// A dataset with its classes' attributes: what a model is trained on, or gets its names from.
struct DescribedDataset
{
    /// With its attributes, and the labelled images that are present. Without a split, all are for training.
    Dataset dataset;
    std::vector<bool> seen; ///< per class: training images of it are listed, present or not
    /// A as the published models use it: xlsa17's `att` as stored, or else each class's values at unit
    /// length.
    Matrix classAttributes;
    bool hasXlsaAttributes = false;
    QString attributeTable; ///< the user's table; empty for CUB, AWA2 and SUN
};

/// Reads CUB, AWA2 or SUN, or else class folders with a table of classes by attributes. An empty
/// `attributeTable` is looked for in the folder. Absent images are one notice. Throws Error with the file and
/// the line, or with the names that do not match.
DescribedDataset readDescribedDataset(const QString& folder, const QString& attributeTable, const Job& job);

/// Whether readDescribedDataset() has attributes to read without being given a table. A table that is passed
/// over is a notice.
bool hasAttributes(const QString& path, const Job& job);

/// The labelled images of any dataset that are present. Without a split, all are for training. Throws Error.
Dataset readLabelledDataset(const QString& path, const Job& job);

/// A column of zeros stays as it is.
Matrix withUnitColumns(Matrix matrix);

/// For a folder of a class whose images are out of reach.
Error unreachableError(const QString& folder);

} // namespace apn

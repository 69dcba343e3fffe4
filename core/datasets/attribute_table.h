#pragma once

#include "core/base/array.h"
#include "core/base/job.h"

#include <QString>

namespace apn {

/// A user's table with a row for each class and a column for each attribute.
struct AttributeTable
{
    std::vector<std::string> attributeNames;
    std::vector<std::string> classNames; ///< sorted by nameKey(), so that the rows' order does not matter
    Matrix values;                       ///< attributes x classes, from 0 to 1
};

/// Reads it as spreadsheets save it; docs/training.md has the rules. What is passed over is a notice. Throws
/// Error with the file and the line.
AttributeTable readAttributeTable(const QString& path, const Job& job = {});

/// The one such table directly in a folder. Throws Error if there is none, or no telling which.
QString findAttributeTable(const QString& folder);

/// The names of the files among which it chooses.
QStringList possibleAttributeTables(const QString& folder);

} // namespace apn

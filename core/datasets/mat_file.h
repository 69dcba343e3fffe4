#pragma once

#include <QStringList>

#include <vector>

namespace apn {

// One variable of a MATLAB file. Both throw Error if the file is none, and give nothing if it lacks such a
// variable.

std::vector<double> readMatNumbers(const QString& path, const char* name);

/// A cell array of text.
QStringList readMatStrings(const QString& path, const char* name);

} // namespace apn

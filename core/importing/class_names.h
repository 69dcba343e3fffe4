#pragma once

#include <QString>

#include <string>
#include <vector>

namespace apn {

/// A name on each line, or JSON: a list, or an object from numbers to names or from names to numbers. Throws
/// Error.
std::vector<std::string> readClassNames(const QString& path);

} // namespace apn

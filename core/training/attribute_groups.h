#pragma once

#include <QString>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace apn {

/// Each attribute's group, numbered from 0 in order of appearance. Without a table, "has_wing_color::blue" is
/// in the group has_wing_color. A table has the columns attribute and group. Attributes that get no group
/// form one together. Throws Error.
std::vector<std::int64_t> attributeGroups(std::span<const std::string> attributeNames, const QString& table);

} // namespace apn

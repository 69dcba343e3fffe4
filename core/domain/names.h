#pragma once

#include <string>
#include <string_view>

namespace apn {

/// "has_leg_color::orange" becomes "Leg color: orange".
std::string readableAttribute(std::string_view name);

/// "146.Forsters_Tern" becomes "Forsters Tern", and "grizzly+bear" becomes "Grizzly bear".
std::string readableClass(std::string_view name);

} // namespace apn

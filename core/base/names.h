#pragma once

#include <string>
#include <string_view>

namespace apn {

/// "has_leg_color::orange" becomes "Leg color: orange".
std::string readableAttribute(std::string_view name);

/// "146.Forsters_Tern" becomes "Forsters Tern", and "grizzly+bear" becomes "Grizzly bear".
std::string readableClass(std::string_view name);
/// The same in its own letter case.
std::string classWords(std::string_view name);

inline char lowerAscii(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// What two spellings of a class have in common: "146.Forsters_Tern" and "forster's tern" both give
/// "forsterstern".
std::string classKey(std::string_view name);

} // namespace apn

#pragma once

#include <string>

namespace apn {

/// The name itself or, if `isTaken` says so of it, the first free one of "name 2", "name 3" and so on.
std::string unusedName(const std::string& name, const auto& isTaken)
{
    std::string candidate = name;
    for (int number = 2; isTaken(candidate); ++number) {
        candidate = name + ' ' + std::to_string(number);
    }
    return candidate;
}

} // namespace apn

#pragma once

#include "core/base/error.h"

#include <nlohmann/json.hpp>

#include <string_view>

namespace apn {

using Json = nlohmann::json;

/// Parses JSON from a file that may be damaged. Throws Error if it is nested deeper than any of ours or has
/// more than `maxMembers` strings, objects and lists, and Json::exception if it is malformed.
inline Json parseJson(std::string_view text, std::size_t maxMembers = SIZE_MAX)
{
    // The parser's own callback could count these, but with one it takes quadratic time in a list's length.
    constexpr int maxDepth = 16;
    constexpr std::size_t itemsPerMember = 8; // a number in a list costs about this much less
    int depth = 0;
    std::size_t members = 0;
    std::size_t items = 0;
    bool quoted = false;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char letter = text[index];
        quoted = quoted != (letter == '"');
        if (quoted) {
            members += static_cast<std::size_t>(letter == '"');
            index += static_cast<std::size_t>(letter == '\\');
            continue;
        }
        const bool opens = letter == '{' || letter == '[';
        depth += static_cast<int>(opens) - static_cast<int>(letter == '}' || letter == ']');
        members += static_cast<std::size_t>(opens);
        items += static_cast<std::size_t>(letter == ',');
        if (depth > maxDepth) {
            throw Error({}, "the file's JSON is nested too deeply");
        }
    }
    if (members + (items / itemsPerMember) > maxMembers) {
        throw Error({}, "the file's JSON has too many entries");
    }
    return Json::parse(text);
}

} // namespace apn

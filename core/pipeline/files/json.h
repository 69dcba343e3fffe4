#pragma once

#include "core/domain/error.h"

#include <nlohmann/json.hpp>

#include <string_view>

namespace apn {

using Json = nlohmann::json;

/// Parses JSON from a file that may be damaged. Throws Error if it is nested deeper than any of ours, which
/// would otherwise take memory without bound, and Json::exception if it is malformed.
inline Json parseJson(std::string_view text)
{
    return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
        constexpr int maxDepth = 16;
        if (depth > maxDepth) {
            throw Error({}, "the file's JSON is nested too deeply");
        }
        return true;
    });
}

} // namespace apn

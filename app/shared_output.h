#pragma once

#include "core/domain/deletion.h"

#include <nlohmann/json.hpp>

#include <format>

// What explain and evaluate both print.

namespace apn {

inline nlohmann::ordered_json jsonOf(std::optional<double> value)
{
    return value ? nlohmann::ordered_json(*value) : nlohmann::ordered_json();
}

inline nlohmann::ordered_json asJson(const DeletionCheck& check)
{
    nlohmann::ordered_json json = {{"gap", check.gap()}};
    for (const DeletionStep& step : check.steps) {
        json["masked"].push_back(step.share);
        json["hottest"].push_back(step.hottest);
        json["random"].push_back(step.random);
    }
    return json;
}

/// It starts with a line break.
inline std::string asText(const DeletionCheck& check)
{
    std::string text = std::format(
        "\n  Deletion check: masking the hottest cells costs {:.4f} more than random ones", check.gap());
    for (const DeletionStep& step : check.steps) {
        text += std::format("\n    {:3.0f}% masked: hottest {:.4f}, random {:.4f}", 100 * step.share,
                            step.hottest, step.random);
    }
    return text;
}

} // namespace apn

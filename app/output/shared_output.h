#pragma once

#include "core/explain/deletion.h"

#include <nlohmann/json.hpp>

#include <format>

// What explain and evaluate both print.

namespace apn {

using OrderedJson = nlohmann::ordered_json;

inline OrderedJson jsonOf(std::optional<double> value)
{
    return value ? OrderedJson(*value) : OrderedJson();
}

inline OrderedJson asJson(const DeletionCheck& check)
{
    OrderedJson json = {{"gap", check.gap()}};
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
    std::string text = std::format("\n  Deletion check: masking the hottest cells lowers the confidence by "
                                   "{:.4f} more than masking random ones",
                                   check.gap());
    for (const DeletionStep& step : check.steps) {
        text += std::format("\n    {:3.0f}% masked: hottest {:.4f}, random {:.4f}", 100 * step.share,
                            step.hottest, step.random);
    }
    return text;
}

} // namespace apn

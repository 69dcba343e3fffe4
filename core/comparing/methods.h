#pragma once

#include "core/model/score_kinds.h"
#include "core/network/rivals/rival_heads.h"

#include <string>

namespace apn {

/// One row of a comparison: a classifier, and the score that says how sure it is.
struct Method
{
    const char* key = "";
    const char* name = ""; ///< short, so that a legend has two in a row
    Score score = Score::Confidence;
    std::optional<Rival> rival; ///< absent for the Attribute Prototype Network
    double RivalAnswer::* value = &RivalAnswer::confidence;
};

/// The two of the Attribute Prototype Network come first.
std::span<const Method> comparedMethods();

/// What the validation images choose among. Every rival has the same number, and they come together.
std::vector<RivalSettings> rivalCandidates();

std::string settingsInWords(const RivalSettings& settings);

} // namespace apn

#pragma once

#include "app/output/review_output.h"

namespace apn {

struct EvaluationReport
{
    ScoredInput input;
    Measurements measurements;
    std::size_t bins = 0;
    Resampling resampling;

    std::vector<std::string> notes;
    Review review;
};

/// One line, as docs/commands.md gives it.
std::string asJson(const EvaluationReport& report);
std::string asText(const EvaluationReport& report);

} // namespace apn

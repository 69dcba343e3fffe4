#pragma once

#include "app/review_output.h"

namespace apn {

struct EvaluationReport
{
    std::shared_ptr<const Analysis> analysis;
    Measurements measurements;
    std::size_t bins = 0;
    Resampling resampling;
    std::optional<double> tau;
    std::string tauSource; ///< in words
    bool tauFittedHere = false;
    std::string modelHash; ///< empty for a table
    std::vector<std::string> notes;
    Review review;
};

/// One line, as docs/commands.md gives it.
std::string asJson(const EvaluationReport& report);
std::string asText(const EvaluationReport& report);

} // namespace apn

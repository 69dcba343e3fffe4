#pragma once

#include "core/findings/stored_rows.h"

namespace apn {

struct Suspect
{
    const RankedRow* entry = nullptr;
    float score = 0;                  ///< as in Suspicion
    std::int32_t suggested = noIndex; ///< into the ranking's classes
};

struct Suspects
{
    std::vector<Suspect> ranked; ///< the likeliest wrong label first
    std::string note;
};

/// The wanted images that have a label which is neither accepted nor excluded. All labelled images help to
/// judge them. Throws Error or Cancelled.
Suspects findSuspects(const ScoredInput& input, const Wanted& wanted, FindingCache& cache, const Job& job);

} // namespace apn

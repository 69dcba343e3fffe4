#pragma once

#include "core/comparing/method_results.h"
#include "core/stats/separation.h"

namespace apn {

/// One method's images with one seed, in the order that the metrics and the curves need.
struct MethodRanking
{
    struct OodPair
    {
        ScoreDistribution inside;
        ScoreDistribution outside;
    };

    RankedOutcomes byConfidence;
    RankedOutcomes byScore;
    std::vector<OodPair> ood; ///< for each of the results' oodNames
};

/// Sorts once, so that each resample is one pass.
class MethodRanker
{
public:
    MethodRanker(const MethodResults& results, std::size_t method, std::size_t seed);

    /// `counts` says how often each of the results' images is taken. Empty takes each once.
    MethodRanking ranking(std::span<const std::uint8_t> counts = {}) const;

private:
    struct Entry
    {
        Outcome outcome;
        std::size_t image = 0;
    };
    using Entries = std::vector<Entry>;

    Entries m_byConfidence;
    Entries m_byScore;
    std::vector<std::pair<Entries, Entries>> m_ood;
};

} // namespace apn

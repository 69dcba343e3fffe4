#pragma once

#include "core/stats/reliability.h"

#include <cmath>

namespace apn {

struct OutcomeSums
{
    std::size_t count = 0;
    std::size_t correct = 0;
    double confidence = 0;
};

/// The reliability of outcomes in order of confidence, however they are kept. Those that count lie between
/// the running sums `first` and `last`. `confidenceAt` takes a place in the order, and `sumsUpTo` gives the
/// running sums after the last outcome that is no more confident than its argument.
Reliability binOutcomes(Binning binning, OutcomeSums first, const OutcomeSums& last, const auto& confidenceAt,
                        const auto& sumsUpTo)
{
    const std::size_t start = first.count;
    Reliability result{.count = last.count - start};
    const auto total = static_cast<double>(result.count);
    result.accuracy = result.count == 0 ? 0 : static_cast<double>(last.correct - first.correct) / total;
    double low = 0;
    for (std::size_t bin = 1; first.count < last.count; ++bin) {
        // Confidences are compared with the edge, since multiplying one by the bin count can round it across.
        const double high = binning.equalCount
                                ? confidenceAt(start + (((bin * result.count) - 1) / binning.count))
                                : static_cast<double>(bin) / static_cast<double>(binning.count);
        if (const OutcomeSums end = sumsUpTo(high); end.count > first.count) {
            const auto count = static_cast<double>(end.count - first.count);
            result.bins.push_back({.low = low,
                                   .high = high,
                                   .count = end.count - first.count,
                                   .meanConfidence = (end.confidence - first.confidence) / count,
                                   .accuracy = static_cast<double>(end.correct - first.correct) / count});
            first = end;
        }
        low = high;
    }
    for (const ReliabilityBin& bin : result.bins) {
        const double gap = std::abs(bin.accuracy - bin.meanConfidence);
        result.ece += gap * static_cast<double>(bin.count) / total;
        result.meanGap += gap / static_cast<double>(result.bins.size());
        if (gap > result.mce || result.mceCount == 0) {
            result.mce = gap;
            result.mceCount = bin.count;
        }
    }
    return result;
}

} // namespace apn

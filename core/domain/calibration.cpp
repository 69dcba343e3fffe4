#include "core/domain/calibration.h"

#include <cmath>

namespace apn {
namespace {

double edge(std::size_t index, std::size_t binCount)
{
    return static_cast<double>(index) / static_cast<double>(binCount);
}

} // namespace

std::size_t binOf(double confidence, std::size_t binCount)
{
    // Compared with each edge, because multiplying by the bin count can round a value on an edge across it.
    std::size_t bin = 0;
    while (bin + 1 < binCount && confidence > edge(bin + 1, binCount)) {
        ++bin;
    }
    return bin;
}

Reliability reliability(std::span<const Outcome> outcomes, std::size_t binCount)
{
    Reliability result{.bins = {}, .count = outcomes.size()};
    for (std::size_t bin = 0; bin < binCount; ++bin) {
        result.bins.push_back({.low = edge(bin, binCount), .high = edge(bin + 1, binCount)});
    }
    for (const Outcome& outcome : outcomes) {
        ReliabilityBin& bin = result.bins[binOf(outcome.confidence, binCount)];
        ++bin.count;
        bin.meanConfidence += outcome.confidence;
        bin.accuracy += outcome.correct ? 1 : 0;
    }
    for (ReliabilityBin& bin : result.bins) {
        if (bin.count == 0) {
            continue;
        }
        const auto count = static_cast<double>(bin.count);
        const double share = count / static_cast<double>(result.count);
        bin.meanConfidence /= count;
        bin.accuracy /= count;
        result.accuracy += share * bin.accuracy;
        result.ece += share * std::abs(bin.accuracy - bin.meanConfidence);
    }
    return result;
}

} // namespace apn
